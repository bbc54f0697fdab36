/* The simulation boxes of a particle code's snapshots, which may be tilted and may change. */
#pragma once

#include "scenarios/traces/foreign/reading.h"

typedef struct lammps_box {
    double low[3];        /* the corner at which the edges start */
    double edge[3][3];    /* three vectors */
    double inverse[3][3]; /* row k gives a point's fraction of edge k */
    double length[3];     /* of the box, set upright */
    extent bounds;        /* round the tilted box */
    bool periodic[3], tilted;
    bool leans; /* z bears on x and y, or on their fractions */
} lammps_box;

/* How many numbers stand on each of the three lines after ITEM: BOX BOUNDS and these flags. */
int lammps_box_width(const char *flags);

/* With the flags "abc origin pp pp ff", each line is an edge and a coordinate of the corner. */
crowdcut_status lammps_box_make(const char *flags, double values[3][4], lammps_box *out,
                                crowdcut_error *err);

/* A point's length along an axis, from its fractions of the edges. */
double lammps_box_length(const lammps_box *self, const double fractions[3], int axis);

/* All boxes of a trace. Its world is the first on axes that wrap, and holds all on the others. */
typedef struct box_series {
    int axis_of[3]; /* the box's axis that is shown as x, as y and as z; the last may be NONE */
    int64_t count;
    lammps_box first;
    extent bounds;
    bool is_mapped, changes;
} box_series;

#define BOX_SERIES_START ((box_series){.axis_of = {0, 1, 2}, .bounds = EMPTY_EXTENT})

/* Moves a snapshot's rows, given in lengths, into the world, and adds them to the reading. */
crowdcut_status box_series_add(box_series *self, const lammps_box *box, double stamp, GArray *rows,
                               reading *to, crowdcut_error *err);

/* After the last snapshot: sets the reading's world. */
void box_series_finish(const box_series *self, reading *to);
