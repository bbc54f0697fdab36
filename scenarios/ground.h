/* The walkable area of a world: polygons with holes, in metres. */
#pragma once

#include "partitioners/crowdcut.h"
#include "scenarios/outline.h"

enum {
    GROUND_MAX_POINTS = 5000000,
    /* Polygons that touch or cross are repaired and joined, at a cost for each pair of sides whose
     * bounding boxes meet. There may be the first number of pairs, and the second
     * more for each side. */
    GROUND_MAX_OVERLAPS = 10000000,
    GROUND_OVERLAPS_PER_SIDE = 10
};

typedef struct ground ground;

/* Takes polygons, or collections of them, and joins them. The caller owns *out. */
crowdcut_status ground_from_wkt(const char *wkt, ground **out, crowdcut_error *err);
void ground_destroy(ground *self);

/* The same, less the polygons of `obstacles_wkt`, which may be empty. */
crowdcut_status ground_carve(const char *wkt, const char *obstacles_wkt, ground **out,
                             crowdcut_error *err);

/* The part of the area that lies in the polygons of `wkt`. */
crowdcut_status ground_clip(const ground *self, const char *wkt, ground **out, crowdcut_error *err);

/* The part of the area that is at least `margin` from every wall, with its corners kept sharp. */
crowdcut_status ground_inset(const ground *self, double margin, ground **out, crowdcut_error *err);

/* Text from which ground_from_wkt makes exactly the same ground. It belongs to `self`. */
const char *ground_wkt(const ground *self);

/* Each ring of the outline is a run of walls, and each wall starts where the one before ends. */
const wall *ground_walls(const ground *self, size_t *count);

/* Sets the world's box to the area's bounds. */
void ground_bounds(const ground *self, crowdcut_world *world);

/* The CROWDCUT_CELL_* flags for the world's grid. The caller releases *cells with g_free. */
crowdcut_status ground_cells(const ground *self, const crowdcut_world *world, uint8_t **cells,
                             crowdcut_error *err);
