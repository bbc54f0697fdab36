/* Calls the partitioner, on rank 0, with what all ranks contribute: their parts of the census at
 * level sectors, and their agents at level agents. */
#pragma once

#include "harness/live/engine/holding.h"
#include "partitioners/core/balancer.h"

/* Its arrays last until the next delivery. */
typedef struct call_outcome {
    bool called;
    const home_change *handovers; /* at level sectors */
    size_t handover_count;
    const int *rank; /* at level agents after a call, for each agent held; else NULL */
} call_outcome;

typedef struct caller caller;

/* Borrows `homes` and `post`. The caller owns *out, even on failure. */
crowdcut_status caller_create(const balancer_config *config, homes *homes, post *post, caller **out,
                              crowdcut_error *err);
void caller_destroy(caller *self);

/* Collective. Takes every frame in turn, makes the call if one is due, and updates the homes. */
crowdcut_status caller_advance(caller *self, const holding *held, call_outcome *out,
                               crowdcut_error *err);

/* As balancer_seconds. Only for rank 0. */
double caller_seconds(const caller *self);
