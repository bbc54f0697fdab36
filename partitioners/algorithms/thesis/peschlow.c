/* Peschlow et al., on sectors (Thiel, 2013, figs. 2.8 and 2.9, §4.2.2). Greedy moves lower the cut
 * in odd calls, within a bound on the loads, and max |load - average| in even ones, at the least
 * rise of the cut. Each is free to undo the other, and parts may fall apart. */
#include <math.h>

#include "partitioners/algorithms/thesis/common/initial.h"
#include "partitioners/algorithms/thesis/common/refiner.h"

enum { SLACK, TOLERANCE, START_ROUNDS };

static const crowdcut_param peschlow_params[] = {
    [SLACK] = CUT_SLACK_PARAM,
    [TOLERANCE] = LOAD_TOLERANCE_PARAM,
    [START_ROUNDS] = START_ROUNDS_PARAM,
    {0},
};

/* Queues the heavy ranks' sectors by the communication that a move would add: for each rank
 * that they have edges to, and in `to_anyone` for all other ranks. */
static void queue_surplus(refiner *self, heap *to_anyone)
{
    const crowdcut_items *items = &self->call->items;
    for (int s = 0; s < items->count; s++) {
        const int rank = self->owner[s];
        if (items->load[s] == 0 || (double)self->load[rank] <= self->average)
            continue;
        refiner_weigh(self, s);
        heap_push(&to_anyone[rank], &self->memory, (double)self->affinity.to[rank], s);
        for (int i = 0; i < self->affinity.count; i++) {
            const int other = self->affinity.ranks[i];
            if ((double)self->load[other] < self->average)
                refiner_push(self, rank, other,
                             (double)(self->affinity.to[rank] - self->affinity.to[other]), s);
        }
    }
}

/* Moves the cheapest sector that leaves the receiver lighter than the sender was, if there is one.
 */
static bool send_sector(refiner *self, heap *to_anyone, int sender, int receiver)
{
    heap *to_receiver = &refiner_queue(self, sender, receiver)->candidates;
    while (refiner_has_candidate(self, to_anyone)) {
        const bool is_adjacent = refiner_has_candidate(self, to_receiver) &&
                                 keyed_precedes(to_receiver->at[0], to_anyone->at[0]);
        const int sector = heap_pop(is_adjacent ? to_receiver : to_anyone).item;
        if (self->load[receiver] + self->call->items.load[sector] < self->load[sender]) {
            refiner_move(self, sector, receiver);
            return true;
        }
    }
    return false;
}

/* The heaviest rank gives to the lightest. No rank does both, so sectors flow one way. */
static void level_load(refiner *self, double tolerance)
{
    heap *to_anyone = ARENA_NEW(&self->memory, heap, self->ranks);
    heap senders = {0};
    heap receivers = {0};
    for (int r = 0; r < self->ranks; r++) {
        const double surplus = (double)self->load[r] - self->average;
        if (surplus != 0)
            heap_push(surplus > 0 ? &senders : &receivers, &self->memory, -fabs(surplus), r);
    }
    const double margin = self->average * tolerance;
    for (bool has_queued = false; senders.count > 0 && receivers.count > 0; has_queued = true) {
        if (self->memory.failed || (-senders.at[0].key <= margin && -receivers.at[0].key <= margin))
            return;
        if (!has_queued)
            queue_surplus(self, to_anyone);
        const int sender = heap_pop(&senders).item;
        const int receiver = receivers.at[0].item;
        if (!send_sector(self, &to_anyone[sender], sender, receiver))
            continue;
        heap_pop(&receivers);
        if ((double)self->load[sender] > self->average)
            heap_push(&senders, &self->memory, self->average - (double)self->load[sender], sender);
        if ((double)self->load[receiver] < self->average)
            heap_push(&receivers, &self->memory, (double)self->load[receiver] - self->average,
                      receiver);
    }
}

static crowdcut_status peschlow_assign(void *state, const crowdcut_call *call, int *owner,
                                       crowdcut_error *err)
{
    clusters *start = state;
    const double *params = call->setup->params;
    if (start_is_due(&start->occupied_at_start, call))
        return lloyd_start(start, call, (int)params[START_ROUNDS], owner, err);
    SCOPED_REFINER(self) = refiner_create(call, owner, 0);
    refiner_build_graph(&self);
    if (call->number % 2 == 1)
        refiner_lower_cut(&self, params[SLACK], 0);
    else if (!self.memory.failed)
        level_load(&self, params[TOLERANCE]);
    return refiner_status(&self, err);
}

const crowdcut_partitioner_type crowdcut_peschlow = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "peschlow",
    .summary = "lowers communication and levels load in turns",
    .params = peschlow_params,
    .interval_ticks = {[CROWDCUT_LEVEL_SECTORS] = 10},
    .works_in_3d = true,
    .operations_per_item = 25,
    .works_without_grid = true,
    .state_size = sizeof(clusters),
    .state_size_per_rank = sizeof(point),
    .assign = peschlow_assign,
};
