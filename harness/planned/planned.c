/* A plan is made on the pilot's own sectors, and carried over by their names or places, as a
 * partition.csv would be. So nothing of the run that is scored goes into it. */
#include "harness/planned/planned.h"

#include "harness/planned/density.h"
#include "harness/planned/refine.h"
#include "harness/planned/traffic.h"
#include "partitioners/core/status.h"
#include "scenarios/partition/partition.h"

#define NEVER 1e18
#define FROM_PARAM                                                                                 \
    {                                                                                              \
        "from", CROWDCUT_PARAM_PATH, .help = "the trace of a pilot run"                            \
    }
#define SLACK_PARAM                                                                                \
    {                                                                                              \
        "slack", CROWDCUT_PARAM_REAL, 0.03, 0.001, 1, "0.01/0.03/0.1",                             \
            .help = "excess over the average weight that a part may have"                          \
    }

enum { EFFORT = 0, SLACK = 0, GRID = 2 };

/* A copy of a type, which is its own context. */
typedef struct bound_type {
    crowdcut_partitioner_type type;
    const char *opens_as;
    source_options options;
} bound_type;

bool planned_needs_pilot(const crowdcut_partitioner_type *type)
{
    return type == &planned_type || type == &metis_traffic_type;
}

void planned_bind(choice *self, const char *opens_as, const source_options *options)
{
    static GSList *lasting;
    bound_type *bound = g_new(bound_type, 1);
    *bound = (bound_type){*self->type, opens_as, *options};
    bound->type.context = bound;
    lasting = g_slist_prepend(lasting, bound);
    self->type = &bound->type;
}

static crowdcut_status open_pilot(const crowdcut_setup *setup, pilot *out, crowdcut_error *err)
{
    const bound_type *bound = setup->context;
    if (!bound)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM, "it has no pilot run; add :from=TRACE");
    source_options options = bound->options;
    options.dimensions = setup->sectors->dimensions;
    TRY(fail_within(err, pilot_open(out, bound->opens_as, &options, setup, err), setup->path));
    if (setup->level == CROWDCUT_LEVEL_SECTORS &&
        !out->grid->sectors.graph != !setup->sectors->graph)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "only one of %s and the source has sectors of its own; give --sectors",
                             setup->path);
    return CROWDCUT_OK;
}

static crowdcut_status carry_over(const pilot *from, int *planned, const crowdcut_call *call,
                                  int *owner, crowdcut_error *err)
{
    const crowdcut_sectors *sectors = &from->grid->sectors;
    partition_spread(sectors, planned);
    g_autoptr(partition) plan = partition_create();
    for (int s = 0; s < sectors->count; s++)
        partition_add_sector(plan, sectors, s, 0, planned[s]);
    if (partition_assign(plan, call, owner, err) == CROWDCUT_OK)
        return CROWDCUT_OK;
    return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                         "%s has other sectors than the source; take a pilot run in the same world",
                         call->setup->path);
}

static crowdcut_status planned_assign(G_GNUC_UNUSED void *state, const crowdcut_call *call,
                                      int *owner, crowdcut_error *err)
{
    const crowdcut_setup *setup = call->setup;
    if (call->number > 0)
        return CROWDCUT_OK;
    g_auto(pilot) from = {0};
    g_auto(work_graph) graph = {0};
    TRY(open_pilot(setup, &from, err));
    TRY(traffic_price(&from, &graph, err));
    g_autofree int *planned = g_new(int, (gsize)graph.count);
    TRY(evolve_partition(&(graph_problem){&graph, pilot_peak_model(&from), setup->ranks},
                         setup->params[EFFORT], setup->seed, planned, err));
    return carry_over(&from, planned, call, owner, err);
}

static crowdcut_status planned_cut(G_GNUC_UNUSED void *state, const crowdcut_call *call,
                                   crowdcut_cut *cuts, G_GNUC_UNUSED int *owner,
                                   crowdcut_error *err)
{
    const crowdcut_setup *setup = call->setup;
    if (call->number > 0)
        return CROWDCUT_OK;
    rank_grid possible;
    TRY(planes_choose_grid(setup, setup->params[GRID], (const double[]){1, 1, 1}, NULL, &possible,
                           err));
    g_auto(pilot) first = {0};
    g_auto(pilot) second = {0};
    TRY(open_pilot(setup, &first, err));
    TRY(open_pilot(setup, &second, err));
    g_autoptr(density) agents = NULL;
    TRY(density_measure(&first, &second, &agents, err));
    bricks_plan(agents, &second, rank_grid_of_param(setup->params[GRID]), cuts);
    return CROWDCUT_OK;
}

static crowdcut_status traffic_assign(G_GNUC_UNUSED void *state, const crowdcut_call *call,
                                      int *owner, crowdcut_error *err)
{
    const crowdcut_setup *setup = call->setup;
    if (call->number > 0)
        return CROWDCUT_OK;
    g_auto(pilot) from = {0};
    g_auto(work_graph) graph = {0};
    TRY(open_pilot(setup, &from, err));
    TRY(traffic_count(&from, &graph, err));
    g_autofree int *planned = g_new(int, (gsize)graph.count);
    TRY(work_graph_cut(&graph, &from.ticks, setup->ranks, setup->params[SLACK], setup->seed,
                       planned, err));
    return carry_over(&from, planned, call, owner, err);
}

static crowdcut_status network_assign(G_GNUC_UNUSED void *state, const crowdcut_call *call,
                                      int *owner, crowdcut_error *err)
{
    const crowdcut_setup *setup = call->setup;
    if (call->number > 0)
        return CROWDCUT_OK;
    g_auto(work_graph) graph = traffic_of_bare_network(setup->sectors);
    return work_graph_cut(&graph, &(phases){{1}}, setup->ranks, setup->params[SLACK], setup->seed,
                          owner, err);
}

const crowdcut_partitioner_type planned_type = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "planned",
    .summary = "the best fixed partition for a pilot run",
    .params =
        (const crowdcut_param[]){
            {"effort", CROWDCUT_PARAM_REAL, 1, 0.01, 1000,
             .help = "scales the search at level sectors"},
            FROM_PARAM,
            {"grid", CROWDCUT_PARAM_GRID,
             .help =
                 "at level regions, ranks along each axis, as 4x1x2 or *x1x*; by default the best"},
            {0},
        },
    .interval_ticks = {[CROWDCUT_LEVEL_SECTORS] = NEVER, [CROWDCUT_LEVEL_REGIONS] = NEVER},
    .uses_costs = true,
    .assign = planned_assign,
    .cut = planned_cut,
    .works_in_3d = true,
    .works_without_grid = true,
};

const crowdcut_partitioner_type metis_traffic_type = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "metis-traffic",
    .summary = "METIS cuts once, by a pilot run's total load and crossings",
    .params = (const crowdcut_param[]){SLACK_PARAM, FROM_PARAM, {0}},
    .interval_ticks = {[CROWDCUT_LEVEL_SECTORS] = NEVER},
    .assign = traffic_assign,
    .works_in_3d = true,
    .works_without_grid = true,
};

const crowdcut_partitioner_type metis_network_type = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "metis-network",
    .summary = "METIS cuts once, by the sectors' lane length or area",
    .params = (const crowdcut_param[]){SLACK_PARAM, {0}},
    .interval_ticks = {[CROWDCUT_LEVEL_SECTORS] = NEVER},
    .assign = network_assign,
    .works_in_3d = true,
    .works_without_grid = true,
};
