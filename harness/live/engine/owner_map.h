/* The rank that each sector stands for, of which every rank has a copy: at level sectors its
 * owner, and at level agents the one that gets its newcomers. */
#pragma once

#include "harness/live/engine/comm.h"
#include "partitioners/core/newcomers.h"

typedef struct owner_map {
    const grid *grid;
    int ranks;
    int *owner; /* by sector; NULL at level agents */
    newcomers newcomers;
    bool initialised; /* there has been a call */
} owner_map;

typedef struct handover {
    int sector, rank;
} handover;

/* Release with owner_map_release, even on failure. */
crowdcut_status owner_map_init(owner_map *self, const grid *grid, crowdcut_level level, int ranks,
                               crowdcut_error *err);
void owner_map_release(owner_map *self);

/* Collective. Takes the owners, or the majorities, that only rank 0 has in `next`. Gives the
 * sectors that changed, until the next collective. */
const handover *owner_map_adopt(owner_map *self, comm *comm, const int *next, size_t *count);

/* Where an agent appears. Those of frame 0 are dealt round-robin, so that no rank has to hold them
 * all until the first call has placed them. */
int owner_of_newcomer(owner_map *self, uint64_t id, int32_t x, int32_t y);
