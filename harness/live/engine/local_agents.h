/* The agents that one rank holds, followed through their moves, and their migration: each agent
 * whose rank has changed is packed with its whole state and sent straight to the new rank, in one
 * sparse all-to-all. */
#pragma once

#include "harness/live/engine/mover.h"
#include "harness/live/engine/subscriptions.h"

/* Read the members freely; change them only through the functions. */
typedef struct local_agents {
    mover *mover;
    tracked_frame tracked;
    int64_t load;

    const ownership *owned;
    comm *comm;
    subscriptions *subscriptions;
    tracker *tracker;
    buffer born_in;      /* by slot, the frame in which an agent appeared, as int64_t */
    buffer padding;      /* by slot, the bytes that --agent-bytes adds to its state */
    size_t padding_size; /* of one agent */
    buffer ranks, emigrants, records;
} local_agents;

/* Takes over the mover, and keeps the subscriptions informed. Release even on failure. */
crowdcut_status local_init(local_agents *self, mover *mover, const ownership *owned,
                           subscriptions *subscriptions, comm *comm, size_t agent_bytes,
                           crowdcut_error *err);
void local_release(local_agents *self);

/* Call this when the mover has advanced. */
crowdcut_status local_follow_moves(local_agents *self, crowdcut_error *err);

/* For each agent this rank, or CROWDCUT_NONE if it is a newcomer. Lasts until it migrates. */
const int *local_present_ranks(local_agents *self);

/* Collective. Sends each agent to its rank, and counts those that left and were no newcomers. */
crowdcut_status local_migrate(local_agents *self, int64_t *migrations, crowdcut_error *err);
