/* Where a pilot run's agents and their work are in each phase, and how often they cross each plane.
 * Places are fractions of the box, since LAMMPS keeps its cuts so when the box changes. */
#pragma once

#include "harness/planned/pilot.h"
#include "partitioners/algorithms/shared/planes.h"

enum { DENSITY_BINS = 2048 };

typedef struct density {
    int dimensions, cells; /* of the lattice, on each axis */
    bool periodic[CROWDCUT_MAX_AXES];
    crowdcut_box box; /* of the first frame */

    /* At the edges of fine bins. The lattice is even in `share`, which is mostly that of the work
     * below, so that it is fine wherever agents are. */
    double share[CROWDCUT_MAX_AXES][DENSITY_BINS + 1];
    double crossings[CROWDCUT_MAX_AXES][DENSITY_BINS + 1];

    phases *work, *agents; /* summed-area tables over the lattice */
} density;

/* Takes two passes over the same pilot. The caller owns *out, even on failure. */
crowdcut_status density_measure(pilot *first, pilot *second, density **out, crowdcut_error *err);
void density_destroy(density *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(density, density_destroy)

/* The sum within a box, which may reach round periodic axes. `table` is `work` or `agents`. */
phases density_within(const density *self, const phases *table, const crowdcut_box *box);

double density_crossings(const density *self, int axis, double place);

/* The place below which about this share of the work lies. */
double density_quantile(const density *self, int axis, double share);

/* Searches for the brick decomposition that costs least. `wanted` is as for rank_grid_choose, and
 * must be possible. The pilot has been read. Writes the tree of cuts, for the box of its first
 * frame. */
void bricks_plan(const density *agents, const pilot *from, rank_grid wanted, crowdcut_cut *cuts);
