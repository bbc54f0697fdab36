/* Peschlow et al., on sectors (Thiel, 2013, figs. 2.8 and 2.9, §4.2.2). Calls take turns to lower
 * communication and to level load, each free to undo the other, and parts may fall apart. */
#include <math.h>

#include "partitioners/algorithms/shared/clusters.h"
#include "partitioners/algorithms/shared/start.h"
#include "partitioners/algorithms/shared/talk.h"

enum { SLACK, TOLERANCE, START_ROUNDS };

static const crowdcut_param peschlow_params[] = {
    [SLACK] = TALK_SLACK_PARAM,
    [TOLERANCE] = TALK_TOLERANCE_PARAM,
    [START_ROUNDS] = CLUSTERS_START_PARAM,
    {0},
};

/* Queues the heavy ranks' sectors by the communication that a move would add: on the routes to the
 * ranks that they talk to, and in `to_anyone` for all other ranks. */
static void offer_surplus(trade *self, heap *to_anyone)
{
    const crowdcut_items *items = &self->call->items;
    for (int s = 0; s < items->count; s++) {
        const int rank = self->owner[s];
        if (items->load[s] == 0 || (double)self->load[rank] <= self->average)
            continue;
        trade_listen(self, s);
        heap_push(&to_anyone[rank], &self->memory, (double)self->talk[rank], s);
        for (int i = 0; i < self->talker_count; i++) {
            const int other = self->talkers[i];
            if ((double)self->load[other] < self->average)
                trade_offer(self, rank, other, (double)(self->talk[rank] - self->talk[other]), s);
        }
    }
}

/* Moves the cheapest sector that leaves the taker lighter than the giver was, if there is one. */
static bool give(trade *self, heap *to_anyone, int giver, int taker)
{
    heap *to_taker = &trade_route(self, giver, taker)->offers;
    while (trade_has_offer(self, to_anyone)) {
        const bool talks =
            trade_has_offer(self, to_taker) && keyed_precedes(to_taker->at[0], to_anyone->at[0]);
        const int sector = heap_pop(talks ? to_taker : to_anyone).item;
        if (self->load[taker] + self->call->items.load[sector] < self->load[giver]) {
            trade_move(self, sector, taker);
            return true;
        }
    }
    return false;
}

/* The heaviest rank gives to the lightest. No rank does both, so sectors flow one way. */
static void level_load(trade *self, double tolerance)
{
    heap *to_anyone = ARENA_NEW(&self->memory, heap, self->ranks);
    heap givers = {0};
    heap takers = {0};
    for (int r = 0; r < self->ranks; r++) {
        const double surplus = (double)self->load[r] - self->average;
        if (surplus != 0)
            heap_push(surplus > 0 ? &givers : &takers, &self->memory, -fabs(surplus), r);
    }
    const double margin = self->average * tolerance;
    for (bool has_offered = false; givers.count > 0 && takers.count > 0; has_offered = true) {
        if (self->memory.failed || (-givers.at[0].key <= margin && -takers.at[0].key <= margin))
            return;
        if (!has_offered)
            offer_surplus(self, to_anyone);
        const int giver = heap_pop(&givers).item;
        const int taker = takers.at[0].item;
        if (!give(self, &to_anyone[giver], giver, taker))
            continue;
        heap_pop(&takers);
        if ((double)self->load[giver] > self->average)
            heap_push(&givers, &self->memory, self->average - (double)self->load[giver], giver);
        if ((double)self->load[taker] < self->average)
            heap_push(&takers, &self->memory, (double)self->load[taker] - self->average, taker);
    }
}

static crowdcut_status peschlow_assign(void *state, const crowdcut_call *call, int *owner,
                                       crowdcut_error *err)
{
    clusters *start = state;
    const double *params = call->setup->params;
    if (start_is_due(&start->occupied_at_start, call))
        return clusters_start(start, call, (int)params[START_ROUNDS], owner, err);
    SCOPED_TRADE(self) = trade_open(call, owner, 0);
    trade_learn_sight(&self);
    if (call->number % 2 == 1)
        talk_lower(&self, params[SLACK], 0);
    else if (!self.memory.failed)
        level_load(&self, params[TOLERANCE]);
    return trade_status(&self, err);
}

const crowdcut_partitioner_type crowdcut_peschlow = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "peschlow",
    .summary = "lowers communication and levels load in turns",
    .params = peschlow_params,
    .interval_ticks = {[CROWDCUT_LEVEL_SECTORS] = 10},
    .state_size = sizeof(clusters),
    .assign = peschlow_assign,
};
