/* Takahashi and Mizuta (2006), after Thiel (2013), §2.3.3.5: ranks start with equal numbers of
 * agents, and only ever swap them in pairs. An agent talks to those in the sectors that it sees. */
#include <math.h>
#include <stdlib.h>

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

/* How many of a rank's agents stand in a sector, and how many see it, those inside included. A
 * sector's shares form a list that ends at 0. */
typedef struct share {
    int rank, agents, viewers, next;
} share;

typedef struct swapper {
    const crowdcut_call *call;
    int *first_share; /* by sector */
    VECTOR(share) shares;
    int *in_view, view_count; /* the sectors that the agent at hand sees */
    int *talk;                /* by rank, for the agent at hand */
    int *talkers, talker_count;
    route_table routes;
    arena *memory;
} swapper;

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

/* Makes the share if there is none. Lasts until the next is made. */
static share *share_of(swapper *self, int sector, int rank)
{
    for (int s = self->first_share[sector]; s; s = self->shares.at[s].next)
        if (self->shares.at[s].rank == rank)
            return &self->shares.at[s];
    if (!VECTOR_PUSH(self->shares, (share){.rank = rank, .next = self->first_share[sector]})) {
        self->memory->failed = true;
        return &self->shares.at[0];
    }
    self->first_share[sector] = (int)self->shares.count - 1;
    return &self->shares.at[self->first_share[sector]];
}

static void hear(swapper *self, int sector)
{
    for (int s = self->first_share[sector]; s; s = self->shares.at[s].next) {
        const share *each = &self->shares.at[s];
        if (self->talk[each->rank] == 0 && each->agents > 0)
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

static void list_in_view(swapper *self, int agent)
{
    const crowdcut_sectors *grid = self->call->setup->sectors;
    const crowdcut_items *items = &self->call->items;
    const int cell = grid->cell[items->sector[agent]];
    const span x = span_of(items->x[agent] - grid->x0, cell % grid->columns, grid->width,
                           grid->columns, grid->periodic_x, grid->view);
    const span y = span_of(items->y[agent] - grid->y0, cell / grid->columns, grid->height,
                           grid->rows, grid->periodic_y, grid->view);
    self->in_view[0] = items->sector[agent];
    self->view_count = 1;
    for (int dy = y.first; dy <= y.last; dy++)
        for (int dx = x.first; dx <= x.last; dx++) {
            const double across = gap_to(&x, dx);
            const double down = gap_to(&y, dy);
            if ((dx == 0 && dy == 0) || across * across + down * down >= grid->view * grid->view)
                continue;
            const int sector = grid->of_cell[(y.own + dy + y.cells) % y.cells * x.cells +
                                             (x.own + dx + x.cells) % x.cells];
            if (sector != CROWDCUT_NONE)
                self->in_view[self->view_count++] = sector;
        }
}

/* Counts the agent as a viewer. Queues it for the other rank of whose agents it sees most, by how
 * many more foreign agents it would see there. */
static void offer(swapper *self, int agent, int rank)
{
    while (self->talker_count > 0)
        self->talk[self->talkers[--self->talker_count]] = 0;
    list_in_view(self, agent);
    for (int v = 0; v < self->view_count; v++) {
        hear(self, self->in_view[v]);
        share_of(self, self->in_view[v], rank)->viewers++;
    }
    keyed best = {0, CROWDCUT_NONE};
    for (int i = 0; i < self->talker_count; i++) {
        const keyed other = {-self->talk[self->talkers[i]], self->talkers[i]};
        if (other.item != rank && keyed_precedes(other, best))
            best = other;
    }
    if (best.item != CROWDCUT_NONE)
        heap_push(&route_between(&self->routes, rank, best.item, self->memory)->offers,
                  self->memory, self->talk[rank] - 1 + best.key, agent);
}

/* Adds the agent at hand to a rank (+1) or takes it away (-1). Gives the change in the number of
 * edges inside that rank. */
static int64_t count_in(swapper *self, int rank, int sign)
{
    int64_t edges = 0;
    for (int v = 0; v < self->view_count; v++) {
        share *seen = share_of(self, self->in_view[v], rank);
        seen->viewers += sign;
        edges += seen->agents;
    }
    share *own = share_of(self, self->in_view[0], rank);
    own->agents += sign;
    return sign * (edges + own->viewers);
}

/* Gives the fall of the cut. */
static int64_t move(swapper *self, int agent, int to, int *owner)
{
    list_in_view(self, agent);
    const int64_t lost = count_in(self, owner[agent], -1);
    owner[agent] = to;
    return lost + count_in(self, to, +1);
}

/* Pairs the best of one direction with the best of the other. Their keys overlook who sees them,
 * the edges between the two, and the swaps made since. So a swap is undone unless the cut fell. */
static void swap_best(swapper *self, int rank, route *out, int *owner)
{
    heap *there = &out->offers;
    heap *back = &route_between(&self->routes, out->partner, rank, self->memory)->offers;
    int left = (int)self->call->setup->params[SWAPS];
    while (left > 0 && there->count > 0 && back->count > 0 &&
           there->at[0].key + back->at[0].key < 0) {
        const int leaving = heap_pop(there).item;
        const int coming = heap_pop(back).item;
        const int64_t gain = move(self, leaving, out->partner, owner);
        if (gain + move(self, coming, rank, owner) > 0) {
            left--;
            continue;
        }
        move(self, leaving, rank, owner);
        move(self, coming, out->partner, owner);
    }
}

static crowdcut_status takahashi_assign(void *state, const crowdcut_call *call, int *owner,
                                        crowdcut_error *err)
{
    if (start_is_due(state, call))
        return deal(call, owner, err);
    const int count = call->items.count;
    SCOPED_ARENA(memory);
    swapper self = {
        .call = call,
        .first_share = ARENA_NEW(&memory, int, call->setup->sectors->count),
        .in_view = ARENA_NEW(&memory, int, call->setup->sectors->count),
        .talk = ARENA_NEW(&memory, int, call->setup->ranks),
        .talkers = ARENA_NEW(&memory, int, call->setup->ranks),
        .routes = {.of_rank = ARENA_NEW(&memory, route *, call->setup->ranks)},
        .memory = &memory,
    };
    if (memory.failed || !VECTOR_PUSH(self.shares, (share){0}))
        return fail_memory(err);
    for (int i = 0; i < count; i++)
        share_of(&self, call->items.sector[i], owner[i])->agents++;
    for (int i = 0; i < count; i++)
        offer(&self, i, owner[i]);
    for (int r = 0; r < call->setup->ranks; r++)
        for (route *out = self.routes.of_rank[r]; out; out = out->next)
            if (out->partner > r)
                swap_best(&self, r, out, owner);
    free(self.shares.at);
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
