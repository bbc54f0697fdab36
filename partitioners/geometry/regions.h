/* A world tiled with one box a rank by a tree of cuts, and the geometry that finds the box of a
 * position and the ranks that need it as a ghost. Where an axis does not wrap, the outer boxes
 * reach past the world without end. */
#pragma once

#include "partitioners/geometry/grid.h"

/* Read the members freely. Only `cuts` and `owner` may be written, before regions_adopt. */
typedef struct regions {
    const grid *grid;
    int ranks;
    crowdcut_box box;    /* the whole */
    crowdcut_cut *cuts;  /* ranks - 1 of them */
    int *owner;          /* by part */
    crowdcut_box *boxes; /* by rank */

    crowdcut_box adopted_box;
    crowdcut_cut *adopted_cuts;
    struct region_node *nodes;
    crowdcut_box *interiors; /* by rank, where an agent is nobody's ghost */
    arena memory;
} regions;

/* Rank 0 has everything at first. Release with regions_release, even on failure. */
crowdcut_status regions_init(regions *self, const grid *grid, int ranks, crowdcut_error *err);
void regions_release(regions *self);

/* Checks the cuts and owners that an algorithm wrote, and puts them in force. A cut beyond the box
 * that it splits is moved to that box's face. */
crowdcut_status regions_adopt(regions *self, crowdcut_error *err);

/* Stretches the cuts to a box that has shrunk or grown, as LAMMPS does, which keeps them as
 * fractions. Periodic axes stay as they are. */
void regions_fit(regions *self, const crowdcut_box *box);

/* A coordinate as the boxes take it, which on a periodic axis is inside the world. */
double regions_wrap(const regions *self, int axis, int32_t coordinate);

int regions_rank_at(const regions *self, coordinates position);

/* An agent, or a periodic image of it, within a rank's box grown by the view on each axis. */
typedef struct ghost {
    int rank;
    int periods[CROWDCUT_MAX_AXES]; /* by which the image is shifted */
} ghost;

typedef VECTOR(ghost) ghost_list;

/* Lists the ghosts of an agent on rank `own`, its images there too. False if memory ran out. */
bool regions_ghosts(const regions *self, coordinates position, int own, ghost_list *out);
