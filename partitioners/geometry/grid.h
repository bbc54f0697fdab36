/* A world's sectors, and the geometry that finds them for fixed-point positions. A world of two
 * dimensions has a third axis of one cell, so that the code is the same for both. */
#pragma once

#include "partitioners/core/frame.h"
#include "partitioners/core/memory.h"

enum {
    GRID_MAX_CELLS = 1 << 24,
    GRID_MAX_REACH = 20 /* the view radius, in sectors */
};

static inline int world_dimensions(const crowdcut_world *world)
{
    return world->dimensions == 3 ? 3 : 2;
}

static inline crowdcut_box world_box(const crowdcut_world *world)
{
    const bool deep = world_dimensions(world) == 3;
    return (crowdcut_box){{world->x0, world->y0, deep ? world->z0 : 0},
                          {world->x1, world->y1, deep ? world->z1 : 0}};
}

static inline bool world_is_periodic(const crowdcut_world *world, int axis)
{
    const bool periodic[] = {world->periodic_x, world->periodic_y, world->periodic_z};
    return axis < world_dimensions(world) && periodic[axis];
}

/* One direction of the grid, in the frames' coordinates. */
typedef struct grid_axis {
    double start, size; /* of cell 0 */
    int cells;
    int reach; /* how many cells away an agent can see */
    bool periodic;
} grid_axis;

typedef struct grid grid;

/* All that the rest of the program asks about the shapes of sectors. */
typedef struct sector_geometry {
    /* The sector that a position counts in: the one that holds it, else the nearest. */
    int (*locate)(const grid *self, coordinates position);
    /* Lists `own`, then each other sector that is nearer than the view, and gives their number. */
    int (*see)(const grid *self, coordinates position, int own, int *sectors);
    /* The sector with the nearest centre among those whose entry is not CROWDCUT_NONE. */
    int (*nearest)(const grid *self, int sector, const int *candidates);
} sector_geometry;

struct grid {
    crowdcut_sectors sectors;
    const sector_geometry *geometry;
    scale scale;
    CROWDCUT_BY_AXIS(grid_axis, axis, x, y, z);
    double view;                 /* in the frames' coordinates */
    const struct shapes *shapes; /* of a graph */
    struct tiles *tiles;         /* likewise; fills as it is used, so by one thread at a time */
    arena memory;
};

/* A tie is out of sight, also where the edge of a sector carries rounding error. */
static inline double grid_view_squared(const grid *self)
{
    return self->view * self->view * (1 - 1e-13);
}

/* The world's cells, stretched to fit a periodic axis, as yet without sectors. */
crowdcut_status grid_lay_out(const crowdcut_world *world, crowdcut_sectors *out,
                             crowdcut_error *err);

/* Copies what it needs of `world`. The caller owns *out. */
crowdcut_status grid_create(const crowdcut_world *world, scale scale, grid **out,
                            crowdcut_error *err);
void grid_destroy(grid *self);

/* A length on an axis in the frames' coordinates. It is a whole number if it nearly is one. */
double grid_coordinate(const grid *self, int axis, double length);

/* A cell's column, row and layer. It may lie outside the grid. */
typedef struct grid_cell {
    int along[CROWDCUT_MAX_AXES];
} grid_cell;

grid_cell grid_cell_of(const grid *self, int sector);

/* The sector in a cell, which wraps on a periodic axis. CROWDCUT_NONE if there is none. */
static inline int grid_sector_of(const grid *self, grid_cell cell)
{
    int index = 0;
    for (int a = CROWDCUT_MAX_AXES - 1; a >= 0; a--) {
        const int cells = self->axis[a].cells;
        int along = cell.along[a];
        if (along < 0 || along >= cells) {
            if (!self->axis[a].periodic)
                return CROWDCUT_NONE;
            along = (along % cells + cells) % cells;
        }
        index = index * cells + along;
    }
    return self->sectors.of_cell[index];
}
