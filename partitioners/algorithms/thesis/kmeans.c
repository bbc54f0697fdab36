/* k-means (Thiel, 2013, §2.3.3.2 and §4.2.2) minimises Σ agents(i) |x(i) - centre(rank(i))|² by
 * Lloyd's iteration, carried on from call to call. Load plays no part. */
#include "partitioners/algorithms/thesis/common/initial.h"

enum { ROUNDS, START_ROUNDS };

static const crowdcut_param kmeans_params[] = {
    [ROUNDS] = {"rounds", CROWDCUT_PARAM_INTEGER, 2, 1, 10000, "1/2/5", "most rounds in a call"},
    [START_ROUNDS] = START_ROUNDS_PARAM,
    {0},
};

static crowdcut_status kmeans_assign(void *state, const crowdcut_call *call, int *owner,
                                     crowdcut_error *err)
{
    clusters *self = state;
    const double *params = call->setup->params;
    if (start_is_due(&self->occupied_at_start, call))
        return lloyd_start(self, call, (int)params[START_ROUNDS], owner, err);
    return lloyd_improve(self, call, (int)params[ROUNDS], owner, err);
}

const crowdcut_partitioner_type crowdcut_kmeans = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "kmeans",
    .summary = "clusters round moving centres, blind to load",
    .params = kmeans_params,
    .interval_ticks = {10, 10},
    .works_in_3d = true,
    .operations_per_item = 20,
    .works_without_grid = true,
    .state_size = sizeof(clusters),
    .state_size_per_rank = sizeof(point),
    .assign = kmeans_assign,
};
