/* Calls the partitioner, on rank 0, with what all ranks contribute: their parts of the census at
 * level sectors, and their agents at level agents. */
#pragma once

#include "harness/live/engine/local_agents.h"
#include "partitioners/core/balancer.h"

/* Its arrays last until the next collective. */
typedef struct call_outcome {
    bool called;
    const handover *handovers; /* at level sectors */
    size_t handover_count;
    const int *rank; /* at level agents after a call, for each agent held; else NULL */
} call_outcome;

typedef struct rebalancer rebalancer;

/* Borrows `owners` and `comm`. The caller owns *out, even on failure. */
crowdcut_status rebalancer_create(const balancer_config *config, owner_map *owners, comm *comm,
                                  rebalancer **out, crowdcut_error *err);
void rebalancer_destroy(rebalancer *self);

/* Collective. Takes every frame in turn, makes the call if one is due, and updates the owners. */
crowdcut_status rebalancer_advance(rebalancer *self, const local_agents *local, call_outcome *out,
                                   crowdcut_error *err);

/* As balancer_seconds. Only for rank 0. */
double rebalancer_seconds(const rebalancer *self);
