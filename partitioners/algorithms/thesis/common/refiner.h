/* One call's bookkeeping for the algorithms that refine a partition by moving single sectors. The
 * edge from sector a to b weighs b's updates over the last ten ticks if anyone in a sees b (Thiel,
 * 2013, §4.2.1), and the cut is the weight of the edges between ranks. Every agent sends updates at
 * one rate, so the weights are kept in the census's unit, a tick of an agent. */
#pragma once

#include "partitioners/algorithms/shared/items.h"
#include "partitioners/algorithms/thesis/common/moves.h"
#include "partitioners/core/status.h"

typedef struct refiner {
    const crowdcut_call *call;
    crowdcut_rows neighbours, seen_by;
    int ranks;
    int *owner;
    bool *has_moved;
    int64_t *load; /* by rank */
    double average;
    move_queues queues;
    affinity affinity; /* of the sector last weighed */

    int detour; /* if above 0, parts stay connected: see refiner_allows */
    int *visited_in, *queue, search;

    arena memory;
} refiner;

#define DETOUR_PARAM                                                                               \
    {                                                                                              \
        "detour", CROWDCUT_PARAM_INTEGER, 24, 8, 1e7, NULL,                                        \
            "sectors searched for a way round one that is to leave its part"                       \
    }

/* Declares a refiner that is released when its scope ends. It is usable unless `memory.failed`. */
#define SCOPED_REFINER(name) __attribute__((cleanup(refiner_release))) refiner name

refiner refiner_create(const crowdcut_call *call, int *owner, int detour);
void refiner_release(refiner *self);

/* Must come before refiner_weigh. */
void refiner_build_graph(refiner *self);

/* Sets `affinity`. */
void refiner_weigh(refiner *self, int sector);

static inline move_queue *refiner_queue(refiner *self, int rank, int partner)
{
    return move_queue_between(&self->queues, rank, partner, &self->memory);
}

static inline void refiner_push(refiner *self, int rank, int partner, double key, int sector)
{
    heap_push(&refiner_queue(self, rank, partner)->candidates, &self->memory, key, sector);
}

/* Drops the sectors that have moved from the front, and tells whether any candidate is left. */
bool refiner_has_candidate(const refiner *self, heap *candidates);

bool refiner_touches(const refiner *self, int sector, int rank);

/* Within a call, sectors flow only one way between two ranks. Where parts stay connected, the
 * sector must also touch the receiver, and its neighbours in its own part must reach each other
 * without it within `detour` sectors, or in three dimensions within a ball as wide as that disc. */
bool refiner_allows(refiner *self, int sector, int to);

void refiner_move(refiner *self, int sector, int to);

static inline crowdcut_status refiner_status(const refiner *self, crowdcut_error *err)
{
    return self->memory.failed ? fail_memory(err) : CROWDCUT_OK;
}

#define CUT_SLACK_PARAM                                                                            \
    {                                                                                              \
        "slack", CROWDCUT_PARAM_REAL, 0.1, 0, 100, "0.05/0.1/0.3",                                 \
            "deviation from the average load that a move to lower communication may cause"         \
    }

#define LOAD_TOLERANCE_PARAM                                                                       \
    {                                                                                              \
        "tolerance", CROWDCUT_PARAM_REAL, 0.1, 0, 100, "0.05/0.1/0.3",                             \
            "deviation from the average load at which levelling stops"                             \
    }

/* The step of Peschlow et al. (2007) that lowers the cut (Thiel, 2013, fig. 2.8). Sectors move to
 * the rank of their strongest affinity, if that exceeds the one to their own by the fraction
 * `margin`. The gains are found once, and the largest goes first. */
void refiner_lower_cut(refiner *self, double slack, double margin);
