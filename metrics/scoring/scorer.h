/* Judges one run, frame by frame. It keeps its own record of where everything was. */
#pragma once

#include "metrics/scoring/timeline.h"
#include "partitioners/levels/level.h"

typedef struct scorer scorer;

/* Each halo rule has a scorer that starts with this. */
struct scorer {
    const ownership *owned;
    /* Takes every frame in turn, after the driver has. *out lasts until the next. */
    crowdcut_status (*advance)(scorer *self, const tracked_frame *tracked, frame_score *out,
                               crowdcut_error *err);
    /* How many ranks subscribe to the sector. */
    int (*subscribers)(const scorer *self, int sector);
    void (*destroy)(scorer *self);
};

/* The caller owns the scorer, which borrows its argument. */
scorer *scorer_for_owned_sectors(const ownership *owned);
scorer *scorer_for_occupied_sectors(const ownership *owned);
scorer *scorer_for_ghosts(const ownership *owned);

static inline scorer *scorer_create(const ownership *owned)
{
    scorer *(*const create[HALO_RULE_COUNT])(const ownership *) = {
        [HALO_OF_OWNED_SECTORS] = scorer_for_owned_sectors,
        [HALO_OF_OCCUPIED_SECTORS] = scorer_for_occupied_sectors,
        [HALO_OF_GHOSTS] = scorer_for_ghosts,
    };
    return create[owned->level->halo](owned);
}
