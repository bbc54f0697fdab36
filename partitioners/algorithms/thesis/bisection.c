/* The method of Lui and Chan, as the thesis describes it at work (Thiel, 2013, §2.3.3.6, §4.2.2 and
 * §7.3.4). A part costs balance load + (1 - balance) updates received. After recursive graph
 * growing, a part gives a border sector to a cheaper one if that lowers its own cost and brings the
 * two nearer, and both stay connected. So a part with few agents ends up with a long border.
 * With `sum`, it lowers balance Σ |load - average| + (1 - balance) cut over all parts instead. */
#include <math.h>

#include "partitioners/algorithms/thesis/common/initial.h"
#include "partitioners/algorithms/thesis/common/refiner.h"

enum { BALANCE, SUM, DETOUR };

static const crowdcut_param bisection_params[] = {
    [BALANCE] = {"balance", CROWDCUT_PARAM_REAL, 0.5, 0, 1, "0.3/0.5/0.8",
                 "weight of the load cost; communication has the rest"},
    [SUM] = {"sum", CROWDCUT_PARAM_INTEGER, 0, 0, 1, "0/1",
             "0 levels the parts' own costs, and 1 lowers one cost for all"},
    [DETOUR] = DETOUR_PARAM,
    {0},
};

/* For a unit of edge weight: an agent sends an update on two ticks in five (§6.1). */
static const double UPDATES = 0.4 / CROWDCUT_RECENT_TICKS;
static const double LEAST_GAIN = 1e-6; /* rounding is none */

/* The weight of the edges from a sector to other ranks than this one. */
static int64_t seen_outside(const refiner *self, int sector, int rank)
{
    const crowdcut_census *census = self->call->census;
    int64_t weight = 0;
    for (int e = census->sees.start[sector]; e < census->sees.start[sector + 1]; e++)
        if (self->owner[census->sees.sector[e]] != rank)
            weight += census->recent[census->sees.sector[e]];
    return weight;
}

/* How much more a rank receives with the sector than without it. */
static int64_t received_with(const refiner *self, int sector, int rank)
{
    int64_t more = seen_outside(self, sector, rank);
    for (int e = self->seen_by.start[sector]; e < self->seen_by.start[sector + 1]; e++)
        if (self->owner[self->seen_by.sector[e]] == rank)
            more -= self->call->census->recent[sector];
    return more;
}

static double cost_of(const refiner *self, double load, int64_t received)
{
    const double balance = self->call->setup->params[BALANCE];
    return balance * load + (1 - balance) * UPDATES * (double)received;
}

/* How the rank's distance from the average changes with more load. */
static double added_deviation(const refiner *self, int rank, double more)
{
    const double surplus = (double)self->load[rank] - self->average;
    return fabs(surplus + more) - fabs(surplus);
}

/* Negative for a move that is worth making. */
static double rate_move(const refiner *self, const int64_t *received, int sector, int to)
{
    const int from = self->owner[sector];
    const double load = (double)self->call->items.load[sector];
    const int64_t lost = received_with(self, sector, from);
    const int64_t gained = received_with(self, sector, to);
    if (self->call->setup->params[SUM] != 0)
        return cost_of(self, added_deviation(self, from, -load) + added_deviation(self, to, load),
                       gained - lost);
    const double gap =
        cost_of(self, (double)(self->load[from] - self->load[to]), received[from] - received[to]);
    const double saved = cost_of(self, load, lost);
    return gap > 0 && saved > LEAST_GAIN ? fabs(gap - saved - cost_of(self, load, gained)) - gap
                                         : 0;
}

/* Makes the best of the sector's moves to a neighbouring rank, if any is worth making. */
static void improve(refiner *self, int64_t *received, int sector)
{
    const int from = self->owner[sector];
    keyed best = {-LEAST_GAIN, CROWDCUT_NONE};
    for (int e = self->neighbours.start[sector]; e < self->neighbours.start[sector + 1]; e++) {
        const int to = self->owner[self->neighbours.sector[e]];
        if (to == from)
            continue;
        const keyed move = {rate_move(self, received, sector, to), to};
        if (keyed_precedes(move, best) && refiner_allows(self, sector, to))
            best = move;
    }
    if (best.item == CROWDCUT_NONE)
        return;
    received[from] -= received_with(self, sector, from);
    received[best.item] += received_with(self, sector, best.item);
    refiner_move(self, sector, best.item);
}

/* Calls sweep forwards and backwards in turns, so that borders lean neither way. */
static void sweep(refiner *self)
{
    const int count = self->call->items.count;
    int64_t *received = ARENA_NEW(&self->memory, int64_t, self->ranks);
    if (self->memory.failed)
        return;
    for (int s = 0; s < count; s++)
        received[self->owner[s]] += seen_outside(self, s, self->owner[s]);
    for (int i = 0; i < count; i++) {
        const int sector = self->call->number % 2 == 0 ? i : count - 1 - i;
        if (self->call->census->recent[sector] > 0)
            improve(self, received, sector);
    }
}

static crowdcut_status bisection_assign(void *state, const crowdcut_call *call, int *owner,
                                        crowdcut_error *err)
{
    if (start_is_due(state, call))
        TRY(graph_growing_start(call, owner, err));
    SCOPED_REFINER(self) = refiner_create(call, owner, (int)call->setup->params[DETOUR]);
    refiner_build_graph(&self);
    sweep(&self);
    return refiner_status(&self, err);
}

const crowdcut_partitioner_type crowdcut_bisection = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "bisection",
    .summary = "connected parts that level their costs of load and communication",
    .params = bisection_params,
    .interval_ticks = {[CROWDCUT_LEVEL_SECTORS] = 10},
    .works_in_3d = true,
    .operations_per_item = 40,
    .works_without_grid = true,
    .state_size = sizeof(int),
    .assign = bisection_assign,
};
