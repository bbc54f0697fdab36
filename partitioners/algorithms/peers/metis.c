/* METIS (Karypis and Kumar, 1998) minimises the edge cut of the sectors' graph, with no load above
 * (1 + slack) average, by multilevel partitioning. Each call starts from nothing. */
#include <math.h>
#include <metis.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#include "partitioners/algorithms/peers/adapter.h"
#include "partitioners/algorithms/shared/random.h"
#include "partitioners/core/status.h"

_Static_assert(sizeof(idx_t) == sizeof(int), "METIS must be built with 32-bit indices");

enum { SLACK, RECURSIVE, CUTS, CORNERS, MARGINS };
enum { EDGE_BUDGET = 1 << 28 };

static const crowdcut_param metis_params[] = {
    [SLACK] = {"slack", CROWDCUT_PARAM_REAL, 0.03, 0.001, 1, "0.01/0.03/0.1",
               "excess over the average load that a part may have"},
    [RECURSIVE] = {"recursive", CROWDCUT_PARAM_INTEGER, 0, 0, 1, "0/1",
                   "1 bisects recursively, 0 cuts k ways at once"},
    [CUTS] = {"cuts", CROWDCUT_PARAM_INTEGER, 1, 1, 100, NULL,
              "partitions made in a call, of which the best is kept"},
    [CORNERS] = CORNERS_PARAM(1),
    [MARGINS] = MARGINS_PARAM,
    {0},
};

/* METIS seeds and draws on rand(), and spoils the flags of two signal handlers. So calls take
 * turns, and each leaves the program's generator and handlers as it found them. */
static int call_metis(weighted_graph *graph, bool recursive, idx_t *options, int *owner)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static int32_t own_generator[32];
    struct sigaction on_term;
    struct sigaction on_abort;
    pthread_mutex_lock(&lock);
    sigaction(SIGTERM, NULL, &on_term);
    sigaction(SIGABRT, NULL, &on_abort);
    char *generator = initstate(1, (char *)own_generator, sizeof own_generator);

    idx_t constraints = 1;
    idx_t cut = 0;
    const int result = (recursive ? METIS_PartGraphRecursive : METIS_PartGraphKway)(
        &graph->vertex_count, &constraints, graph->start, graph->sector, graph->vertex_weight, NULL,
        graph->edge_weight, &graph->parts, NULL, NULL, options, &cut, owner);

    setstate(generator);
    sigaction(SIGABRT, &on_abort, NULL);
    sigaction(SIGTERM, &on_term, NULL);
    pthread_mutex_unlock(&lock);
    return result;
}

crowdcut_status metis_partition(weighted_graph *graph, const metis_options *wanted, int *owner,
                                crowdcut_error *err)
{
    idx_t options[METIS_NOPTIONS];
    METIS_SetDefaultOptions(options);
    options[METIS_OPTION_SEED] = random_library_seed(wanted->seed);
    options[METIS_OPTION_UFACTOR] = (idx_t)lround(wanted->slack * 1000);
    options[METIS_OPTION_NCUTS] = wanted->cuts;
    const int result = call_metis(graph, wanted->recursive, options, owner);
    if (result == METIS_OK)
        return CROWDCUT_OK;
    if (result == METIS_ERROR_MEMORY)
        return fail_memory(err);
    return crowdcut_fail(err, CROWDCUT_ERR_PARTITIONER, "METIS failed with code %d", result);
}

static crowdcut_status metis_assign(void *state, const crowdcut_call *call, int *owner,
                                    crowdcut_error *err)
{
    (void)state;
    const double *params = call->setup->params;
    SCOPED_ARENA(memory);
    weighted_graph graph = weighted_graph_build(call, params[CORNERS] != 0, EDGE_BUDGET, &memory);
    if (memory.failed)
        return fail_memory(err);
    if (graph.parts < 2) /* nothing to share out, and METIS would divide by zero */
        return CROWDCUT_OK;
    /* The same seed in each call, so that a crowd that stands still is cut the same way. */
    const metis_options wanted = {params[SLACK], params[RECURSIVE] != 0, (int)params[CUTS],
                                  call->setup->seed};
    TRY(metis_partition(&graph, &wanted, owner, err));
    return params[MARGINS] != 0 ? assign_empty_sectors(call, owner, err) : CROWDCUT_OK;
}

const crowdcut_partitioner_type crowdcut_metis = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "metis",
    .summary = "METIS cuts the graph of sectors afresh",
    .params = metis_params,
    .interval_ticks = {[CROWDCUT_LEVEL_SECTORS] = 500},
    .from_scratch = true,
    .works_in_3d = true,
    .operations_per_item = 330,
    .works_without_grid = true,
    .assign = metis_assign,
};
