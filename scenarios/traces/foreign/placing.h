/* How a foreign trace's positions become fixed-point coordinates. */
#pragma once

#include "scenarios/traces/foreign/reading.h"

/* A coordinate is position * factor - shift, rounded. */
typedef struct placing {
    scale scale;
    double factor[3], shift[3];
} placing;

/* Metres east and north of a corner: (degrees - origin) * per_degree. */
typedef struct flat_map {
    double origin[2], per_degree[2];
} flat_map;

/* For a box of longitudes and latitudes. */
flat_map flat_map_of(const extent *box);

/* Once all rows are read. Projects degrees, and notes whatever changes the positions. */
crowdcut_status placing_choose(reading *from, placing *out, crowdcut_error *err);
