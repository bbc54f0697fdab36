/* The collectives through which the ranks' drivers meet for a call. Rank 0 runs the algorithm, on
 * the sum of the ranks' censuses, or on their agents merged by id. */
#pragma once

#include "harness/live/engine/comm.h"
#include "partitioners/core/level.h"

typedef struct rebalancing {
    collectives collectives;
    comm *comm;
    int sectors;

    /* On rank 0, what was gathered last. */
    census census;
    pairs *arrivals;
    buffer columns;
    const received_id *order;
    size_t count;
} rebalancing;

/* *self must stay in its place. */
void rebalancing_init(rebalancing *self, comm *comm, int sectors);
void rebalancing_release(rebalancing *self);
