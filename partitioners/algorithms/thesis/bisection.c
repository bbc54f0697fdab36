/* The method of Lui and Chan (Thiel, 2013, §2.3.3.6 and §4.2.2) minimises
 * balance Σ |load - average| + (1 - balance) cut. It starts from recursive graph growing, and moves
 * border sectors while that sum falls and the parts stay connected. */
#include <math.h>

#include "partitioners/algorithms/thesis/common/initial.h"
#include "partitioners/algorithms/thesis/common/refiner.h"

enum { BALANCE, DETOUR };

static const crowdcut_param bisection_params[] = {
    [BALANCE] = {"balance", CROWDCUT_PARAM_REAL, 0.5, 0, 1, "0.3/0.5/0.8",
                 "weight of the load cost; communication has the rest"},
    [DETOUR] = DETOUR_PARAM,
    {0},
};

/* How the rank's distance from the average changes with more load. */
static double load_cost(const refiner *self, int rank, int64_t more)
{
    const double surplus = (double)self->load[rank] - self->average;
    return fabs(surplus + (double)more) - fabs(surplus);
}

/* Moves the sector to the neighbouring rank that lowers the cost most, if any does. */
static bool improve(refiner *self, int sector)
{
    const double balance = self->call->setup->params[BALANCE];
    const int64_t load = self->call->items.load[sector];
    const int from = self->owner[sector];
    keyed best = {-1e-6, CROWDCUT_NONE}; /* rounding in the average is no gain */
    bool is_weighed = false;
    for (int e = self->neighbours.start[sector]; e < self->neighbours.start[sector + 1]; e++) {
        const int to = self->owner[self->neighbours.sector[e]];
        if (to == from)
            continue;
        if (!is_weighed)
            refiner_weigh(self, sector);
        is_weighed = true;
        const keyed change = {balance * (load_cost(self, from, -load) + load_cost(self, to, load)) +
                                  (1 - balance) *
                                      (double)(self->affinity.to[from] - self->affinity.to[to]),
                              to};
        if (keyed_precedes(change, best) && refiner_allows(self, sector, to))
            best = change;
    }
    if (best.item != CROWDCUT_NONE)
        refiner_move(self, sector, best.item);
    return best.item != CROWDCUT_NONE;
}

/* Sweeps forwards and backwards in turns, so that a border can run either way in one sweep. */
static void descend(refiner *self)
{
    const crowdcut_items *items = &self->call->items;
    for (bool has_improved = true, forwards = true; has_improved && !self->memory.failed;
         forwards = !forwards) {
        has_improved = false;
        for (int i = 0; i < items->count; i++) {
            const int sector = forwards ? i : items->count - 1 - i;
            if (items->agents[sector] > 0)
                has_improved |= improve(self, sector);
        }
    }
}

static crowdcut_status bisection_assign(void *state, const crowdcut_call *call, int *owner,
                                        crowdcut_error *err)
{
    if (start_is_due(state, call))
        TRY(graph_growing_start(call, owner, err));
    SCOPED_REFINER(self) = refiner_create(call, owner, (int)call->setup->params[DETOUR]);
    refiner_build_graph(&self);
    descend(&self);
    return refiner_status(&self, err);
}

const crowdcut_partitioner_type crowdcut_bisection = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "bisection",
    .summary = "connected parts that lower a sum of load and communication cost",
    .params = bisection_params,
    .interval_ticks = {[CROWDCUT_LEVEL_SECTORS] = 10},
    .works_in_3d = true,
    .works_without_grid = true,
    .state_size = sizeof(int),
    .assign = bisection_assign,
};
