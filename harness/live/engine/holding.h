/* The agents that one rank holds, followed through their moves and their migrations. */
#pragma once

#include "harness/live/engine/directory.h"
#include "harness/live/engine/mover.h"
#include "partitioners/core/census.h"

/* Read the members freely; change them only through the functions. */
typedef struct holding {
    mover *mover;
    tracked_frame tracked;
    int64_t load;
    census *census;  /* at level sectors, this rank's part of it */
    pairs *arrivals; /* likewise; whoever gathers them clears them */

    post *post;
    directory *directory;
    tracker *tracker;
    parcel born_in;      /* by slot, the frame in which an agent appeared, as int64_t */
    parcel ballast;      /* by slot, the bytes that --agent-bytes adds to its state */
    size_t ballast_size; /* of one agent */
    parcel leavers, records;
} holding;

/* Takes over the mover, and keeps the directory informed. Release even on failure. */
crowdcut_status holding_init(holding *self, mover *mover, const homes *homes, directory *directory,
                             post *post, size_t agent_bytes, crowdcut_error *err);
void holding_release(holding *self);

/* Call this when the mover has advanced. */
crowdcut_status holding_follow_moves(holding *self, crowdcut_error *err);

/* Whether the agent at this index was absent from the frame before. */
static inline bool holding_is_newcomer(const holding *self, size_t agent)
{
    const int64_t *born_in = (const void *)self->born_in.bytes;
    return born_in[self->tracked.slot[agent]] == self->tracked.frame->index;
}

/* Where the agents belong. */
typedef struct destinations {
    const int *rank; /* for each agent, or for each sector */
    bool by_sector;
    bool renewed; /* since the frame before */
} destinations;

/* Collective. Sends each agent to its rank, and counts those that left and were no newcomers. */
crowdcut_status holding_migrate(holding *self, destinations where, int64_t *migrations,
                                crowdcut_error *err);
