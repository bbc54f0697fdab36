/* Zoltan's recursive inertial bisection minimises the largest load: it cuts each part across the
 * principal axis of its load, at the weighted median. */
#include "partitioners/algorithms/peers/zoltan/session.h"

static crowdcut_status rib_start(void *state, const crowdcut_setup *setup, crowdcut_error *err)
{
    return zoltan_start(state, setup, "RIB",
                        (zoltan_setting[]){{"CHECK_GEOM", 0}, {"AVERAGE_CUTS", 1}, {0}}, err);
}

const crowdcut_partitioner_type crowdcut_zoltan_rib = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "zoltan-rib",
    .summary = "Zoltan bisects recursively across the axis of inertia",
    .interval_ticks = {250, 500},
    .from_scratch = true,
    .needs_mpi = true,
    .distribution = CROWDCUT_DISTRIBUTED_INEXACT,
    .works_in_3d = true,
    .operations_per_item = 50,
    .works_without_grid = true,
    .state_size = sizeof(zoltan_session),
    .start = rib_start,
    .assign = zoltan_partition,
    .stop = zoltan_stop,
    .checkpoint = zoltan_checkpoint,
};
