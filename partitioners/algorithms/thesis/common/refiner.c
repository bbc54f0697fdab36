#include "partitioners/algorithms/thesis/common/refiner.h"

#include <math.h>

refiner refiner_create(const crowdcut_call *call, int *owner, int detour)
{
    const int count = call->items.count;
    refiner self = {.call = call,
                    .neighbours = call->setup->sectors->neighbours,
                    .ranks = call->setup->ranks,
                    .detour =
                        (int)fmin(count, pow(detour, sector_axes(call->setup->sectors) / 2.0))};
    self.owner = owner;
    self.has_moved = ARENA_NEW(&self.memory, bool, count);
    self.load = ARENA_NEW(&self.memory, int64_t, self.ranks);
    self.queues.of_rank = ARENA_NEW(&self.memory, move_queue *, self.ranks);
    self.affinity = affinity_create(self.ranks, &self.memory);
    self.visited_in = ARENA_NEW(&self.memory, int, detour > 0 ? count : 0);
    self.queue = ARENA_NEW(&self.memory, int, detour > 0 ? count : 0);
    if (self.memory.failed)
        return self;
    int64_t total = 0;
    for (int s = 0; s < count; s++) {
        self.load[owner[s]] += call->items.load[s];
        total += call->items.load[s];
    }
    self.average = (double)total / self.ranks;
    return self;
}

void refiner_release(refiner *self)
{
    arena_release(&self->memory);
}

void refiner_build_graph(refiner *self)
{
    self->seen_by = sight_seen_by(self->call, self->call->census->recent, &self->memory);
}

void refiner_weigh(refiner *self, int sector)
{
    affinity_clear(&self->affinity);
    const crowdcut_rows sees = self->call->census->sees;
    const int64_t *recent = self->call->census->recent;
    for (int e = sees.start[sector]; e < sees.start[sector + 1]; e++)
        affinity_add(&self->affinity, self->owner[sees.sector[e]], recent[sees.sector[e]]);
    for (int e = self->seen_by.start[sector]; e < self->seen_by.start[sector + 1]; e++)
        affinity_add(&self->affinity, self->owner[self->seen_by.sector[e]], recent[sector]);
}

bool refiner_has_candidate(const refiner *self, heap *candidates)
{
    while (candidates->count > 0 && self->has_moved[candidates->at[0].item])
        heap_pop(candidates);
    return candidates->count > 0;
}

/* Searches outwards from one of the sector's neighbours in its part until it has met the others.
 * A part's last sector stays, since a rank without any could never get one again. */
static bool stays_connected(refiner *self, int sector)
{
    const crowdcut_rows next_to = self->neighbours;
    const int part = self->owner[sector];
    const int search = ++self->search;
    int missing = -1;
    for (int e = next_to.start[sector]; e < next_to.start[sector + 1]; e++)
        if (self->owner[next_to.sector[e]] == part) {
            self->visited_in[next_to.sector[e]] = -search; /* sought */
            self->queue[0] = next_to.sector[e];
            missing++;
        }
    if (missing < 0)
        return false;
    self->visited_in[sector] = self->visited_in[self->queue[0]] = search;
    for (int head = 0, tail = 1; missing > 0 && head < tail && tail <= self->detour; head++)
        for (int e = next_to.start[self->queue[head]]; e < next_to.start[self->queue[head] + 1];
             e++) {
            const int other = next_to.sector[e];
            if (self->owner[other] != part || self->visited_in[other] == search)
                continue;
            missing -= self->visited_in[other] == -search;
            self->visited_in[other] = search;
            self->queue[tail++] = other;
        }
    return missing == 0;
}

bool refiner_touches(const refiner *self, int sector, int rank)
{
    for (int e = self->neighbours.start[sector]; e < self->neighbours.start[sector + 1]; e++)
        if (self->owner[self->neighbours.sector[e]] == rank)
            return true;
    return false;
}

bool refiner_allows(refiner *self, int sector, int to)
{
    if (refiner_queue(self, to, self->owner[sector])->has_sent)
        return false;
    return self->detour == 0 ||
           (refiner_touches(self, sector, to) && stays_connected(self, sector));
}

void refiner_move(refiner *self, int sector, int to)
{
    const int from = self->owner[sector];
    refiner_queue(self, from, to)->has_sent = true;
    self->load[from] -= self->call->items.load[sector];
    self->load[to] += self->call->items.load[sector];
    self->owner[sector] = to;
    self->has_moved[sector] = true;
}

void refiner_lower_cut(refiner *self, double slack, double margin)
{
    const crowdcut_items *items = &self->call->items;
    int *target = ARENA_NEW(&self->memory, int, items->count);
    if (self->memory.failed)
        return;
    heap gains = {0};
    for (int s = 0; s < items->count; s++) {
        if (self->call->census->recent[s] == 0)
            continue;
        refiner_weigh(self, s);
        target[s] = affinity_strongest(&self->affinity, CROWDCUT_NONE);
        if (target[s] == CROWDCUT_NONE)
            continue;
        const double internal = (double)self->affinity.to[self->owner[s]];
        const double external = (double)self->affinity.to[target[s]];
        if (external > internal * (1 + margin))
            heap_push(&gains, &self->memory, internal - external, s);
    }
    while (gains.count > 0) {
        const int s = heap_pop(&gains).item;
        if ((double)(self->load[target[s]] + items->load[s]) <= self->average * (1 + slack) &&
            (double)(self->load[self->owner[s]] - items->load[s]) >= self->average * (1 - slack) &&
            refiner_allows(self, s, target[s]))
            refiner_move(self, s, target[s]);
    }
}
