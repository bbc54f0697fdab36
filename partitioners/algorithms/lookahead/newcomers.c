#include "partitioners/algorithms/lookahead/newcomers.h"

#include <math.h>

#include "partitioners/algorithms/lookahead/constants.h"
#include "partitioners/core/sort.h"

typedef struct placing {
    const crowdcut_call *call;
    int *owner;
    double *load;         /* by rank */
    int *share;           /* by rank, its agents in the sector at hand */
    double floor, excess; /* loads above the floor share the price of the largest */
    int lightest;
} placing;

static void price_loads(placing *self)
{
    const int ranks = self->call->setup->ranks;
    double total = 0;
    for (int r = 0; r < ranks; r++) {
        total += self->load[r];
        self->lightest = self->load[r] < self->load[self->lightest] ? r : self->lightest;
    }
    self->floor = (1 - NEWCOMER_DOUBT) * total / ranks;
    self->excess = self->call->setup->weight_unit;
    for (int r = 0; r < ranks; r++)
        self->excess += fmax(0, self->load[r] - self->floor);
}

/* A rank that joins a sector needs those in it, and is needed by them. */
static double cost_on(const placing *self, int item, int rank, int neighbours)
{
    const crowdcut_setup *setup = self->call->setup;
    const double load = (double)self->call->items.load[item];
    return load * fmax(0, self->load[rank] + load / 2 - self->floor) / self->excess +
           2 * setup->costs.halo / setup->ranks * (neighbours + 1) / (self->share[rank] + 1);
}

/* The entries are the agents of one sector. */
static void place_in_sector(placing *self, const sort_entry *entries, int count)
{
    const int *previous = self->call->items.previous;
    for (int e = 0; e < count; e++)
        self->share[self->owner[entries[e].index]] += previous[entries[e].index] != CROWDCUT_NONE;
    for (int e = 0; e < count; e++) {
        const int item = (int)entries[e].index;
        if (previous[item] != CROWDCUT_NONE)
            continue;
        int best = self->owner[item];
        self->share[best]++; /* the nearest crowd is that rank's */
        double least = cost_on(self, item, best, count);
        self->share[best]--;
        for (int other = 0, step = 1 + count / 64; other < count + step; other += step) {
            const int rank = other < count ? self->owner[entries[other].index] : self->lightest;
            const double cost = cost_on(self, item, rank, count);
            best = cost < least ? rank : best;
            least = fmin(least, cost);
        }
        self->owner[item] = best;
        self->share[best]++;
        self->load[best] += (double)self->call->items.load[item];
        if (best == self->lightest)
            price_loads(self);
    }
    for (int e = 0; e < count; e++)
        self->share[self->owner[entries[e].index]] = 0;
}

bool place_newcomers(const crowdcut_call *call, int *owner)
{
    const crowdcut_items *items = &call->items;
    SCOPED_ARENA(memory);
    placing self = {.call = call,
                    .load = ARENA_NEW(&memory, double, call->setup->ranks),
                    .share = ARENA_NEW(&memory, int, call->setup->ranks)};
    self.owner = owner;
    bool *has_newcomer = ARENA_NEW(&memory, bool, call->setup->sectors->count);
    if (memory.failed)
        return false;
    for (int i = 0; i < items->count; i++)
        if (items->previous[i] == CROWDCUT_NONE)
            has_newcomer[items->sector[i]] = true;
        else
            self.load[owner[i]] += (double)items->load[i];
    int count = 0;
    for (int i = 0; i < items->count; i++)
        count += has_newcomer[items->sector[i]];
    sort_entry *entries = ARENA_NEW(&memory, sort_entry, 2 * (size_t)count);
    if (!entries)
        return false;
    for (int i = 0, listed = 0; i < items->count; i++)
        if (has_newcomer[items->sector[i]])
            entries[listed++] = (sort_entry){(uint64_t)items->sector[i], (size_t)i};
    radix_sort(entries, entries + count, (size_t)count);
    price_loads(&self);
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && entries[end].key == entries[first].key)
            end++;
        place_in_sector(&self, entries + first, end - first);
    }
    return true;
}
