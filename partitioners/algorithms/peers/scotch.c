/* Scotch minimises edge cut + price · migrations on the sectors' graph, with loads within `slack`
 * of the average, by multilevel repartitioning. */
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include <scotch.h>

#include "partitioners/algorithms/peers/adapter.h"
#include "partitioners/algorithms/shared/random.h"
#include "partitioners/core/status.h"

_Static_assert(sizeof(SCOTCH_Num) == sizeof(int), "Scotch must be built with 32-bit indices");

enum { SLACK, PAYBACK, CORNERS, MARGINS };
enum { EDGE_BUDGET = 1 << 26 };

static const crowdcut_param scotch_params[] = {
    [SLACK] = {"slack", CROWDCUT_PARAM_REAL, 0.03, 0.001, 1, "0.01/0.03/0.1",
               "deviation from the average load that a part may have"},
    [PAYBACK] = PAYBACK_PARAM,
    [CORNERS] = CORNERS_PARAM(0),
    [MARGINS] = MARGINS_PARAM,
    {0},
};

/* Without all of this, Scotch gives another answer each time. */
static bool make_repeatable(SCOTCH_Context *context, uint64_t seed)
{
    if (SCOTCH_contextOptionSetNum(context, SCOTCH_OPTIONNUMDETERMINISTIC, 1) ||
        SCOTCH_contextRandomClone(context))
        return false;
    SCOTCH_contextRandomSeed(context, random_library_seed(seed));
    SCOTCH_contextRandomReset(context);
    return SCOTCH_contextThreadSpawn(context, 1, NULL) == 0;
}

/* With a NULL `previous`, partitions afresh. */
static bool call_scotch(const crowdcut_setup *setup, const weighted_graph *graph, int *previous,
                        const int *move_cost, int *owner)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* its strategy parser is global */
    pthread_mutex_lock(&lock);
    SCOTCH_Context context;
    SCOTCH_Graph plain;
    SCOTCH_Graph bound;
    SCOTCH_Strat strategy;
    SCOTCH_contextInit(&context);
    SCOTCH_graphInit(&plain);
    SCOTCH_graphInit(&bound);
    SCOTCH_stratInit(&strategy);
    /* The ratio is 1 and the prices are in move_cost, since Scotch rounds it to hundredths. */
    const bool is_done =
        make_repeatable(&context, setup->seed) &&
        !SCOTCH_graphBuild(&plain, 0, graph->vertex_count, graph->start, NULL, graph->vertex_weight,
                           NULL, graph->start[graph->vertex_count], graph->sector,
                           graph->edge_weight) &&
        !SCOTCH_contextBindGraph(&context, &plain, &bound) &&
        !SCOTCH_stratGraphMapBuild(&strategy, SCOTCH_STRATDEFAULT, setup->ranks,
                                   setup->params[SLACK]) &&
        !(previous
              ? SCOTCH_graphRepart(&bound, setup->ranks, previous, 1, move_cost, &strategy, owner)
              : SCOTCH_graphPart(&bound, setup->ranks, &strategy, owner));
    SCOTCH_stratExit(&strategy);
    SCOTCH_graphExit(&bound);
    SCOTCH_graphExit(&plain);
    SCOTCH_contextExit(&context);
    pthread_mutex_unlock(&lock);
    return is_done;
}

static crowdcut_status scotch_assign(void *state, const crowdcut_call *call, int *owner,
                                     crowdcut_error *err)
{
    const crowdcut_items *items = &call->items;
    const crowdcut_setup *setup = call->setup;
    SCOPED_ARENA(memory);
    const weighted_graph graph =
        weighted_graph_build(call, setup->params[CORNERS] != 0, EDGE_BUDGET, &memory);
    int *previous = ARENA_NEW(&memory, int, items->count);
    int *move_cost = ARENA_NEW(&memory, int, items->count);
    if (memory.failed)
        return fail_memory(err);
    if (graph.parts < 2)
        return CROWDCUT_OK;
    int64_t agents = 0;
    for (int s = 0; s < items->count; s++)
        agents += items->agents[s];
    const double per_agent =
        fmin(graph.edge_unit * migration_in_halos(&setup->costs, setup->params[PAYBACK]),
             4.0 * EDGE_BUDGET / (double)agents);
    for (int s = 0; s < items->count; s++) {
        previous[s] = owner[s];
        move_cost[s] = (int)ceil((double)items->agents[s] * per_agent);
    }
    const bool is_start = start_is_due(state, call);
    if (!call_scotch(setup, &graph, is_start ? NULL : previous, move_cost, owner))
        return crowdcut_fail(err, CROWDCUT_ERR_PARTITIONER, "Scotch failed");
    if (!is_start && !repartition_pays(call, graph.seen_by, setup->params[SLACK],
                                       setup->params[PAYBACK], previous, owner))
        memcpy(owner, previous, (size_t)items->count * sizeof *owner);
    return setup->params[MARGINS] != 0 ? assign_empty_sectors(call, owner, err) : CROWDCUT_OK;
}

const crowdcut_partitioner_type crowdcut_scotch = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "scotch",
    .summary = "Scotch recuts the graph of sectors, mindful of migration",
    .params = scotch_params,
    .interval_ticks = {[CROWDCUT_LEVEL_SECTORS] = 250},
    .from_scratch = true,
    .uses_costs = true,
    .works_in_3d = true,
    .operations_per_item = 1000,
    .works_without_grid = true,
    .state_size = sizeof(int),
    .assign = scotch_assign,
};
