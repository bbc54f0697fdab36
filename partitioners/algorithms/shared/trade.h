/* One call's bookkeeping for the algorithms in which ranks pass each other single sectors. */
#pragma once

#include "partitioners/algorithms/shared/routes.h"
#include "partitioners/core/status.h"

typedef struct trade {
    const crowdcut_call *call;
    crowdcut_rows neighbours, seen_by;
    int ranks;
    int *owner;
    bool *has_moved;
    int64_t *load; /* by rank */
    double average;
    route_table routes;

    int64_t *talk; /* by rank: the weight of the edges to the sector last listened to */
    int *talkers;  /* the ranks with any */
    int talker_count;

    int detour; /* if above 0, parts stay connected: see trade_allows */
    int *visited_in, *queue, search;

    arena memory;
} trade;

#define TRADE_DETOUR_PARAM                                                                         \
    {                                                                                              \
        "detour", CROWDCUT_PARAM_INTEGER, 24, 8, 1e7, NULL,                                        \
            "sectors searched for a way round one that is to leave its part"                       \
    }

/* Declares a trade that is released when its scope ends. It is usable unless `memory.failed`. */
#define SCOPED_TRADE(name) __attribute__((cleanup(trade_release))) trade name

trade trade_open(const crowdcut_call *call, int *owner, int detour);
void trade_release(trade *self);

/* Must come before trade_listen. */
void trade_learn_sight(trade *self);

/* Fills `talk` and `talkers`. */
void trade_listen(trade *self, int sector);

static inline route *trade_route(trade *self, int rank, int partner)
{
    return route_between(&self->routes, rank, partner, &self->memory);
}

static inline void trade_offer(trade *self, int rank, int partner, double key, int sector)
{
    heap_push(&trade_route(self, rank, partner)->offers, &self->memory, key, sector);
}

/* Drops the sectors that have moved from the front, and tells whether any offer is left. */
bool trade_has_offer(const trade *self, heap *offers);

bool trade_touches(const trade *self, int sector, int rank);

/* Within a call, sectors flow only one way between two ranks. Where parts stay connected, the
 * sector must also touch the taker, and its neighbours in its own part must reach each other
 * without it within `detour` sectors. */
bool trade_allows(trade *self, int sector, int to);

void trade_move(trade *self, int sector, int to);

static inline crowdcut_status trade_status(const trade *self, crowdcut_error *err)
{
    return self->memory.failed ? fail_memory(err) : CROWDCUT_OK;
}
