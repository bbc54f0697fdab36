/* Thiel's own mix (2013, §4.2.2): the connected parts of `bisection`, with both steps of `peschlow`
 * in each call and a threshold against marginal gains. */
#include "partitioners/algorithms/shared/halving.h"
#include "partitioners/algorithms/shared/start.h"
#include "partitioners/algorithms/shared/talk.h"
#include "partitioners/core/status.h"

enum { MARGIN, SLACK, TOLERANCE, REACH, DETOUR };

static const crowdcut_param hybrid_params[] = {
    [MARGIN] = {"margin", CROWDCUT_PARAM_REAL, 0.25, 0, 100, "0.1/0.25/1",
                "fraction by which a sector must talk more to another rank than to its own"},
    [SLACK] = TALK_SLACK_PARAM,
    [TOLERANCE] = TALK_TOLERANCE_PARAM,
    [REACH] = {"reach", CROWDCUT_PARAM_INTEGER, 8, 1, 1e7, NULL,
               "empty sectors in a row that a light rank may cross in one call"},
    [DETOUR] = TRADE_DETOUR_PARAM,
    {0},
};

/* Empty sectors level nothing, so they go last, and only to open a way to occupied ones. */
static const double LAST = 1e15;

/* Queues a sector for the ranks that it touches, by the communication that a move would add. */
static void offer(trade *self, int sector, double empties_crossed)
{
    const int rank = self->owner[sector];
    const bool is_empty = self->call->items.agents[sector] == 0;
    if (is_empty && empties_crossed >= self->call->setup->params[REACH])
        return;
    for (int e = self->neighbours.start[sector]; e < self->neighbours.start[sector + 1]; e++) {
        const int other = self->owner[self->neighbours.sector[e]];
        if (other == rank)
            continue;
        trade_listen(self, sector);
        const double added = (double)(self->talk[rank] - self->talk[other]);
        trade_offer(self, rank, other, is_empty ? LAST + empties_crossed : added, sector);
    }
}

/* The route to the lightest neighbour that the rank can still give to, if the two need it. */
static route *neediest_route(trade *self, int giver)
{
    route *lightest = NULL;
    for (route *each = self->routes.of_rank[giver]; each; each = each->next)
        if (self->load[each->partner] < self->load[lightest ? lightest->partner : giver] &&
            trade_has_offer(self, &each->offers))
            lightest = each;
    const double margin = self->average * self->call->setup->params[TOLERANCE];
    if (lightest && ((double)self->load[giver] > self->average + margin ||
                     (double)self->load[lightest->partner] < self->average - margin))
        return lightest;
    return NULL;
}

static void enlist_if_heavy(trade *self, heap *givers, int rank)
{
    if ((double)self->load[rank] > self->average)
        heap_push(givers, &self->memory, -(double)self->load[rank], rank);
}

/* Passes on the route's first sector if it can, and offers what lay behind it. */
static void give(trade *self, int giver, route *way)
{
    const keyed first = heap_pop(&way->offers);
    const int sector = first.item;
    if (self->load[way->partner] + self->call->items.load[sector] >= self->load[giver] ||
        !trade_allows(self, sector, way->partner))
        return;
    trade_move(self, sector, way->partner);
    for (int e = self->neighbours.start[sector]; e < self->neighbours.start[sector + 1]; e++)
        if (self->owner[self->neighbours.sector[e]] == giver)
            offer(self, self->neighbours.sector[e], first.key < LAST ? 0 : first.key - LAST + 1);
}

/* Parts stay connected, so the heaviest rank gives to its lightest neighbour. */
static void level_load(trade *self)
{
    heap givers = {0};
    for (int r = 0; r < self->ranks; r++)
        enlist_if_heavy(self, &givers, r);
    for (int s = 0; s < self->call->items.count; s++)
        offer(self, s, 0);
    while (givers.count > 0) {
        const keyed heaviest = heap_pop(&givers);
        const int giver = heaviest.item;
        const int64_t load = self->load[giver];
        const bool is_outdated = -heaviest.key != (double)load;
        route *way = is_outdated ? NULL : neediest_route(self, giver);
        if (!way)
            continue;
        give(self, giver, way);
        enlist_if_heavy(self, &givers, giver);
        if (self->load[giver] < load)
            enlist_if_heavy(self, &givers, way->partner);
    }
}

static crowdcut_status hybrid_assign(void *state, const crowdcut_call *call, int *owner,
                                     crowdcut_error *err)
{
    const double *params = call->setup->params;
    if (start_is_due(state, call))
        TRY(halving_start(call, owner, err));
    SCOPED_TRADE(self) = trade_open(call, owner, (int)params[DETOUR]);
    trade_learn_sight(&self);
    talk_lower(&self, params[SLACK], params[MARGIN]);
    if (!self.memory.failed)
        level_load(&self);
    return trade_status(&self, err);
}

const crowdcut_partitioner_type crowdcut_hybrid = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "hybrid",
    .summary = "connected parts, with both steps of peschlow in each call",
    .params = hybrid_params,
    .interval_ticks = {[CROWDCUT_LEVEL_SECTORS] = 10},
    .state_size = sizeof(int),
    .assign = hybrid_assign,
};
