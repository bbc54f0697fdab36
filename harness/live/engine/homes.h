/* The rank that each sector stands for, of which every rank has a copy: at level sectors its
 * owner, and at level agents the one that gets its newcomers. */
#pragma once

#include "harness/live/engine/post.h"
#include "partitioners/core/newcomers.h"

typedef struct homes {
    const grid *grid;
    int ranks;
    int *owner; /* by sector; NULL at level agents */
    newcomers newcomers;
    bool settled; /* there has been a call */
} homes;

typedef struct home_change {
    int sector, rank;
} home_change;

/* Release with homes_release, even on failure. */
crowdcut_status homes_init(homes *self, const grid *grid, crowdcut_level level, int ranks,
                           crowdcut_error *err);
void homes_release(homes *self);

/* Collective. Takes the owners, or the majorities, that only rank 0 has in `next`. Gives the
 * sectors that changed, until the next delivery. */
const home_change *homes_adopt(homes *self, post *post, const int *next, size_t *count);

/* Where an agent appears. Those of frame 0 are dealt round, so that no rank has to hold them all
 * until the first call has placed them. */
int homes_of_newcomer(homes *self, uint64_t id, int32_t x, int32_t y);
