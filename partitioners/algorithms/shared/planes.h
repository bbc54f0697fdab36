/* A brick decomposition: planes across the whole box make a grid with one block for each rank. The
 * ranks count with z varying fastest, as in LAMMPS. */
#pragma once

#include "partitioners/core/memory.h"
#include "partitioners/geometry/rank_grid.h"

#define GRID_PARAM                                                                                 \
    {                                                                                              \
        "grid", CROWDCUT_PARAM_GRID,                                                               \
            .help =                                                                                \
                "ranks along each axis, as 4x1x2 or *x1x*; by default the blocks of least surface" \
    }

typedef struct planes {
    rank_grid grid;
    double *at[CROWDCUT_MAX_AXES]; /* as fractions of the box, from its face at 0 to that at 1 */
} planes;

/* As rank_grid_choose, for the value of a grid parameter. Fails if that does not fit the run. */
crowdcut_status planes_choose_grid(const crowdcut_setup *setup, double wanted, const double *length,
                                   const int *cells, rank_grid *out, crowdcut_error *err);

crowdcut_status planes_space_evenly(const crowdcut_call *call, double wanted, arena *memory,
                                    planes *out, crowdcut_error *err);

void planes_write(const planes *self, const crowdcut_box *box, crowdcut_cut *cuts);

/* The inverse of planes_write. */
crowdcut_status planes_read(const crowdcut_call *call, const crowdcut_cut *cuts, arena *memory,
                            planes *out, crowdcut_error *err);

/* Between which two planes of an axis a fraction of the box lies. */
static inline int planes_slab(const double *at, int slabs, double fraction)
{
    int slab = 0;
    for (; slabs > 1; slabs -= slabs / 2)
        slab += fraction >= at[slab + slabs / 2] ? slabs / 2 : 0;
    return slab;
}

/* Largest load over the mean, less 1. `load` is scratch, with room for each rank. Collective. */
double planes_imbalance(const planes *self, const crowdcut_call *call, int64_t *load);

/* What turns a length from the box's low face into a fraction of it. */
static inline double box_scale(const crowdcut_box *box, int axis)
{
    return box->high[axis] > box->low[axis] ? 1 / (box->high[axis] - box->low[axis]) : 0;
}
