/* Zoltan's cuts along a Hilbert curve. */
#include "partitioners/algorithms/peers/zoltan/session.h"

static crowdcut_status hsfc_start(void *state, const crowdcut_setup *setup, crowdcut_error *err)
{
    /* The tolerance changes no cut here. It only decides whether Zoltan prints a warning. */
    return zoltan_start(state, setup, "HSFC", (zoltan_setting[]){{"IMBALANCE_TOL", 1e9}, {0}}, err);
}

const crowdcut_partitioner_type crowdcut_zoltan_hsfc = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "zoltan-hsfc",
    .summary = "Zoltan cuts a Hilbert curve into stretches of equal load",
    .interval_ticks = {250, 250},
    .from_scratch = true,
    .needs_mpi = true,
    .state_size = sizeof(zoltan_session),
    .start = hsfc_start,
    .assign = zoltan_partition,
    .stop = zoltan_stop,
};
