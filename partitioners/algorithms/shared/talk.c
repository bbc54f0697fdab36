#include "partitioners/algorithms/shared/talk.h"

static int loudest_talker(const trade *self)
{
    int loudest = self->talkers[0];
    for (int i = 1; i < self->talker_count; i++) {
        const int rank = self->talkers[i];
        if (self->talk[rank] > self->talk[loudest] ||
            (self->talk[rank] == self->talk[loudest] && rank < loudest))
            loudest = rank;
    }
    return loudest;
}

void talk_lower(trade *self, double slack, double margin)
{
    const crowdcut_items *items = &self->call->items;
    int *target = ARENA_NEW(&self->memory, int, items->count);
    if (self->memory.failed)
        return;
    heap gains = {0};
    for (int s = 0; s < items->count; s++) {
        if (items->agents[s] == 0)
            continue;
        trade_listen(self, s);
        if (self->talker_count == 0)
            continue;
        target[s] = loudest_talker(self);
        const double at_home = (double)self->talk[self->owner[s]];
        const double abroad = (double)self->talk[target[s]];
        if (abroad > at_home * (1 + margin))
            heap_push(&gains, &self->memory, at_home - abroad, s);
    }
    while (gains.count > 0) {
        const int s = heap_pop(&gains).item;
        if ((double)(self->load[target[s]] + items->load[s]) <= self->average * (1 + slack) &&
            (double)(self->load[self->owner[s]] - items->load[s]) >= self->average * (1 - slack) &&
            trade_allows(self, s, target[s]))
            trade_move(self, s, target[s]);
    }
}
