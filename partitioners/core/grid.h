/* A world's sectors, and the geometry that finds them for fixed-point positions. */
#pragma once

#include "partitioners/core/frame.h"
#include "partitioners/core/memory.h"

enum {
    GRID_MAX_CELLS = 1 << 24,
    GRID_MAX_REACH = 20 /* the view radius, in sectors */
};

/* One direction of the grid, in the frames' coordinates. */
typedef struct grid_axis {
    double start, size; /* of cell 0 */
    int cells;
    int reach; /* how many cells away an agent can see */
    bool periodic;
} grid_axis;

typedef struct grid {
    crowdcut_sectors sectors;
    scale scale;
    grid_axis x, y;
    double view; /* in the frames' coordinates */
    arena memory;
} grid;

/* The world's cells, stretched to fit a periodic axis, as yet without sectors. */
crowdcut_status grid_lay_out(const crowdcut_world *world, crowdcut_sectors *out,
                             crowdcut_error *err);

/* Copies what it needs of `world`. The caller owns *out. */
crowdcut_status grid_create(const crowdcut_world *world, scale scale, grid **out,
                            crowdcut_error *err);
void grid_destroy(grid *self);

/* The sector in a cell, which wraps on a periodic axis. CROWDCUT_NONE if there is none. */
int grid_sector_in(const grid *self, int column, int row);

/* The sector that a position counts in: the one that holds it, else the nearest. */
int grid_sector_at(const grid *self, int32_t x, int32_t y);

/* The sector nearest to a position in the frames' coordinates. With `candidates`, the one with the
 * nearest centre among those whose entry is not CROWDCUT_NONE, if there is any. */
int grid_nearest(const grid *self, double x, double y, const int *candidates);

/* A copy that borrows from `self`, in which agents see only their own sector. */
grid grid_without_sight(const grid *self);
