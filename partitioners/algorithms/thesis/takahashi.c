/* Takahashi and Mizuta (2006), after Thiel (2013), §2.3.3.5: ranks start with equal numbers of
 * agents, and only ever swap them in pairs. An agent talks to those in the sectors that it sees. */
#include <math.h>

#include "partitioners/algorithms/shared/random.h"
#include "partitioners/algorithms/shared/routes.h"
#include "partitioners/algorithms/shared/start.h"
#include "partitioners/core/relabel.h"
#include "partitioners/core/status.h"

enum { SWAPS, SHUFFLE };

static const crowdcut_param takahashi_params[] = {
    [SWAPS] = {"swaps", CROWDCUT_PARAM_INTEGER, 5, 1, 1e9, "2/5/20",
               "most swaps between two ranks in a call"},
    [SHUFFLE] = {"shuffle", CROWDCUT_PARAM_INTEGER, 0, 0, 1, NULL,
                 "1 deals the agents out at random at the start, 0 in the order of their sectors"},
    {0},
};

/* How many of a rank's agents stand in a sector. A sector's shares form a list that ends at 0. */
typedef struct share {
    int rank, agents, next;
} share;

typedef struct market {
    const crowdcut_call *call;
    int *first_share; /* by sector */
    share *shares;
    int *talk; /* by rank, for the agent at hand */
    int *talkers, talker_count;
    route_table routes;
    arena *memory;
} market;

static crowdcut_status deal(const crowdcut_call *call, int *owner, crowdcut_error *err)
{
    const crowdcut_items *items = &call->items;
    SCOPED_ARENA(memory);
    keyed *order = ARENA_NEW(&memory, keyed, items->count);
    if (!order)
        return fail_memory(err);
    uint64_t random = call->setup->seed;
    for (int i = 0; i < items->count; i++)
        order[i] = (keyed){call->setup->params[SHUFFLE] != 0 ? random_below(&random, INT32_MAX)
                                                             : items->sector[i],
                           i};
    keyed_sort(order, items->count);
    for (int i = 0; i < items->count; i++)
        owner[order[i].item] = (int)((int64_t)i * call->setup->ranks / items->count);
    return relabel(items, call->setup->ranks, owner, err);
}

static void count_shares(market *self, const int *owner)
{
    const crowdcut_items *items = &self->call->items;
    for (int i = 0, used = 0; i < items->count; i++) {
        int *link = &self->first_share[items->sector[i]];
        while (*link && self->shares[*link].rank != owner[i])
            link = &self->shares[*link].next;
        if (!*link)
            *link = ++used;
        self->shares[*link].rank = owner[i];
        self->shares[*link].agents++;
    }
}

static void hear(market *self, int sector)
{
    for (int s = self->first_share[sector]; s; s = self->shares[s].next) {
        const share *each = &self->shares[s];
        if (self->talk[each->rank] == 0)
            self->talkers[self->talker_count++] = each->rank;
        self->talk[each->rank] += each->agents;
    }
}

/* The cells within sight along one axis, counted from the agent's own, each at most once. */
typedef struct span {
    int own, first, last, cells;
    double offset, size; /* of the agent within its cell, and of the cell */
} span;

static span span_of(double position, int own, double size, int cells, bool periodic, double view)
{
    const double offset = fmin(fmax(position - own * size, 0), size);
    const int lowest = periodic ? -(cells - (offset > size / 2)) / 2 : -own;
    const int first = (int)floor((offset - view) / size);
    const int last = (int)floor((offset + view) / size);
    return (span){own,
                  first > lowest ? first : lowest,
                  last < lowest + cells ? last : lowest + cells - 1,
                  cells,
                  offset,
                  size};
}

static double gap_to(const span *axis, int step)
{
    if (step == 0)
        return 0;
    return step > 0 ? step * axis->size - axis->offset : axis->offset - (step + 1) * axis->size;
}

static void listen_to(market *self, int agent)
{
    const crowdcut_sectors *grid = self->call->setup->sectors;
    const crowdcut_items *items = &self->call->items;
    const int cell = grid->cell[items->sector[agent]];
    const span x = span_of(items->x[agent] - grid->x0, cell % grid->columns, grid->width,
                           grid->columns, grid->periodic_x, grid->view);
    const span y = span_of(items->y[agent] - grid->y0, cell / grid->columns, grid->height,
                           grid->rows, grid->periodic_y, grid->view);
    while (self->talker_count > 0)
        self->talk[self->talkers[--self->talker_count]] = 0;
    hear(self, items->sector[agent]);
    for (int dy = y.first; dy <= y.last; dy++)
        for (int dx = x.first; dx <= x.last; dx++) {
            const double across = gap_to(&x, dx);
            const double down = gap_to(&y, dy);
            if ((dx == 0 && dy == 0) || across * across + down * down >= grid->view * grid->view)
                continue;
            const int sector = grid->of_cell[(y.own + dy + y.cells) % y.cells * x.cells +
                                             (x.own + dx + x.cells) % x.cells];
            if (sector != CROWDCUT_NONE)
                hear(self, sector);
        }
}

/* Offers the agent to the other rank that it talks to most, by the talk that a move would add. */
static void offer(market *self, int agent, int rank)
{
    listen_to(self, agent);
    keyed loudest = {0, CROWDCUT_NONE};
    for (int i = 0; i < self->talker_count; i++) {
        const keyed other = {-self->talk[self->talkers[i]], self->talkers[i]};
        if (other.item != rank && keyed_precedes(other, loudest))
            loudest = other;
    }
    const int others_at_home = self->talk[rank] - 1;
    if (loudest.item != CROWDCUT_NONE)
        heap_push(&route_between(&self->routes, rank, loudest.item, self->memory)->offers,
                  self->memory, others_at_home + loudest.key, agent);
}

/* Swaps the best of one direction with the best of the other, while that saves communication. */
static void swap_best(market *self, int rank, route *out, int *owner)
{
    heap *there = &out->offers;
    heap *back = &route_between(&self->routes, out->partner, rank, self->memory)->offers;
    for (int left = (int)self->call->setup->params[SWAPS];
         left > 0 && there->count > 0 && back->count > 0 && there->at[0].key + back->at[0].key < 0;
         left--) {
        owner[heap_pop(there).item] = out->partner;
        owner[heap_pop(back).item] = rank;
    }
}

static crowdcut_status takahashi_assign(void *state, const crowdcut_call *call, int *owner,
                                        crowdcut_error *err)
{
    if (start_is_due(state, call))
        return deal(call, owner, err);
    const int count = call->items.count;
    SCOPED_ARENA(memory);
    market self = {
        .call = call,
        .first_share = ARENA_NEW(&memory, int, call->setup->sectors->count),
        .shares = ARENA_NEW(&memory, share, count + 1),
        .talk = ARENA_NEW(&memory, int, call->setup->ranks),
        .talkers = ARENA_NEW(&memory, int, call->setup->ranks),
        .routes = {.of_rank = ARENA_NEW(&memory, route *, call->setup->ranks)},
        .memory = &memory,
    };
    if (memory.failed)
        return fail_memory(err);
    count_shares(&self, owner);
    for (int i = 0; i < count; i++)
        offer(&self, i, owner[i]);
    for (int r = 0; r < call->setup->ranks; r++)
        for (route *out = self.routes.of_rank[r]; out; out = out->next)
            if (out->partner > r)
                swap_best(&self, r, out, owner);
    return memory.failed ? fail_memory(err) : CROWDCUT_OK;
}

const crowdcut_partitioner_type crowdcut_takahashi = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "takahashi",
    .summary = "ranks swap agents in pairs to lower communication",
    .params = takahashi_params,
    .default_level = CROWDCUT_LEVEL_AGENTS,
    .interval_ticks = {[CROWDCUT_LEVEL_AGENTS] = 50},
    .state_size = sizeof(int),
    .assign = takahashi_assign,
};
