/* What the comments above a table say in prose, as PeTrack and JuPedSim write them. */
#pragma once

#include "scenarios/traces/foreign/reading.h"

typedef struct remarks {
    double frames_per_second; /* NAN if they do not say */
    const length_unit *unit;  /* of positions, or NULL */
} remarks;

remarks remarks_read(span lines);
