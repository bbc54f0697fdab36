/* The walkable area of a world: polygons with holes, in metres. */
#pragma once

#include "partitioners/crowdcut.h"

typedef struct ground ground;

/* A piece of the area's outline, with walkable ground on its left. */
typedef struct wall {
    double x0, y0, x1, y1;
} wall;

/* Takes polygons, or collections of them, and joins them. The caller owns *out. */
crowdcut_status ground_from_wkt(const char *wkt, ground **out, crowdcut_error *err);
void ground_destroy(ground *self);

/* Text from which ground_from_wkt makes exactly the same ground. It belongs to `self`. */
const char *ground_wkt(const ground *self);

const wall *ground_walls(const ground *self, size_t *count);

/* Sets the world's box to the area's bounds. */
void ground_bounds(const ground *self, crowdcut_world *world);

/* The CROWDCUT_CELL_* flags for the world's grid. The caller releases *cells with g_free. */
crowdcut_status ground_cells(const ground *self, const crowdcut_world *world, uint8_t **cells,
                             crowdcut_error *err);
