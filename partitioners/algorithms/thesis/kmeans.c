/* k-means, carried on from call to call (Thiel, 2013, §2.3.3.2 and §4.2.2). It looks at positions
 * alone, and so does nothing about load. */
#include "partitioners/algorithms/shared/clusters.h"
#include "partitioners/algorithms/shared/start.h"

enum { ROUNDS, START_ROUNDS };

static const crowdcut_param kmeans_params[] = {
    [ROUNDS] = {"rounds", CROWDCUT_PARAM_INTEGER, 2, 1, 10000, "1/2/5", "most rounds in a call"},
    [START_ROUNDS] = CLUSTERS_START_PARAM,
    {0},
};

static crowdcut_status kmeans_assign(void *state, const crowdcut_call *call, int *owner,
                                     crowdcut_error *err)
{
    clusters *self = state;
    const double *params = call->setup->params;
    if (start_is_due(&self->occupied_at_start, call))
        return clusters_start(self, call, (int)params[START_ROUNDS], owner, err);
    return clusters_improve(self, call, (int)params[ROUNDS], owner, err);
}

const crowdcut_partitioner_type crowdcut_kmeans = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "kmeans",
    .summary = "clusters round moving centres, blind to load",
    .params = kmeans_params,
    .interval_ticks = {10, 10},
    .state_size = sizeof(clusters),
    .assign = kmeans_assign,
};
