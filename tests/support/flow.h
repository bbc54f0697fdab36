/* Measures a pedestrian stream as experiments do, in the same way for a recording and a scenario.
 */
#pragma once

#include "scenarios/source.h"

/* In metres: a line across the stream, and a box in which to watch it. */
typedef struct flow_setup {
    double line[4], area[4];
} flow_setup;

/* All but `thirds` are taken from when a fifth of the agents have crossed until four fifths have.
 */
typedef struct flow {
    double per_metre_s; /* first crossings of the line, in either direction */
    double thirds[3];   /* each third of the line's share of the crossings */
    double density;     /* in the box, per square metre */
    double speed;       /* in the box, over 0.4 s and square to the line */
    double gap;         /* in the box, the median distance to the nearest other agent */
    double overlapping; /* in the box, the share with another's centre within 0.35 m */
} flow;

/* Reads the source to its end, or until everyone has left. */
flow flow_measure(source *stream, flow_setup where);
