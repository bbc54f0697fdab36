/* The agents that one rank holds, followed through their moves, and their migration: each agent
 * whose rank has changed is packed with its whole state and sent straight to the new rank, in one
 * sparse all-to-all. */
#pragma once

#include "harness/live/engine/halo.h"
#include "harness/live/engine/mover.h"

/* Read the members freely; change them only through the functions. */
typedef struct local_agents {
    mover *mover;
    tracked_frame tracked;
    int64_t load;

    const ownership *owned;
    comm *comm;
    halo *halo;
    tracker *tracker;
    int64_t step;   /* how many frames have come, those between a trace's own included */
    buffer born_in; /* by slot, the step in which an agent appeared, as int64_t */
    buffer padding; /* by slot, the bytes that --agent-bytes and --halo-bytes add */
    size_t padding_stride, migrating_padding; /* of one agent */
    buffer ranks, emigrants, records;
} local_agents;

/* Takes over the mover, and keeps the halo informed. Release even on failure. */
crowdcut_status local_init(local_agents *self, mover *mover, const ownership *owned, halo *halo,
                           size_t agent_bytes, crowdcut_error *err);
void local_release(local_agents *self);

/* Call this when the mover has advanced. */
crowdcut_status local_follow_moves(local_agents *self, crowdcut_error *err);

halo_source local_halo_source(const local_agents *self);

/* For each agent this rank, or CROWDCUT_NONE if it is a newcomer. Lasts until it migrates. */
const int *local_present_ranks(local_agents *self);

/* Collective. Sends each agent to its rank, and counts those that left and were no newcomers. */
crowdcut_status local_migrate(local_agents *self, int64_t *migrations, crowdcut_error *err);
