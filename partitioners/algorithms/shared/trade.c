#include "partitioners/algorithms/shared/trade.h"

#include "partitioners/algorithms/shared/graph.h"

trade trade_open(const crowdcut_call *call, int *owner, int detour)
{
    const int count = call->items.count;
    trade self = {.call = call,
                  .neighbours = call->setup->sectors->neighbours,
                  .ranks = call->setup->ranks,
                  .detour = detour};
    self.owner = owner;
    self.has_moved = ARENA_NEW(&self.memory, bool, count);
    self.load = ARENA_NEW(&self.memory, int64_t, self.ranks);
    self.routes.of_rank = ARENA_NEW(&self.memory, route *, self.ranks);
    self.talk = ARENA_NEW(&self.memory, int64_t, self.ranks);
    self.talkers = ARENA_NEW(&self.memory, int, self.ranks + 1);
    self.visited_in = ARENA_NEW(&self.memory, int, detour > 0 ? count : 0);
    self.queue = ARENA_NEW(&self.memory, int, detour < count ? detour + 4 : count);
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

void trade_release(trade *self)
{
    arena_release(&self->memory);
}

void trade_learn_sight(trade *self)
{
    self->seen_by = sight_seen_by(self->call, &self->memory);
}

static void hear(trade *self, int other, int64_t weight)
{
    const int rank = self->owner[other];
    if (self->talk[rank] == 0 && weight > 0)
        self->talkers[self->talker_count++] = rank;
    self->talk[rank] += weight;
}

void trade_listen(trade *self, int sector)
{
    while (self->talker_count > 0)
        self->talk[self->talkers[--self->talker_count]] = 0;
    const crowdcut_rows sees = self->call->census->sees;
    const int64_t *agents = self->call->census->agents;
    for (int e = sees.start[sector]; e < sees.start[sector + 1]; e++)
        hear(self, sees.sector[e], agents[sees.sector[e]]);
    for (int e = self->seen_by.start[sector]; e < self->seen_by.start[sector + 1]; e++)
        hear(self, self->seen_by.sector[e], agents[sector]);
}

bool trade_has_offer(const trade *self, heap *offers)
{
    while (offers->count > 0 && self->has_moved[offers->at[0].item])
        heap_pop(offers);
    return offers->count > 0;
}

/* Searches outwards from one of the sector's neighbours in its part until it has met the others.
 * A part's last sector stays, since a rank without any could never get one again. */
static bool can_be_spared(trade *self, int sector)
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

bool trade_touches(const trade *self, int sector, int rank)
{
    for (int e = self->neighbours.start[sector]; e < self->neighbours.start[sector + 1]; e++)
        if (self->owner[self->neighbours.sector[e]] == rank)
            return true;
    return false;
}

bool trade_allows(trade *self, int sector, int to)
{
    if (trade_route(self, to, self->owner[sector])->has_sent)
        return false;
    return self->detour == 0 || (trade_touches(self, sector, to) && can_be_spared(self, sector));
}

void trade_move(trade *self, int sector, int to)
{
    const int from = self->owner[sector];
    trade_route(self, from, to)->has_sent = true;
    self->load[from] -= self->call->items.load[sector];
    self->load[to] += self->call->items.load[sector];
    self->owner[sector] = to;
    self->has_moved[sector] = true;
}
