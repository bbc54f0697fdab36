/* One partitioner in several builds, as a developer's plug-in changes from commit to commit. It
 * deals the sectors out in their order, in bands of equal load. The including file defines
 * BANDS_INTERVAL in ticks, and BANDS_SKEW, the share of the load that rank 0 takes on top. */
#pragma once

#include "crowdcut.h"

static crowdcut_status bands_assign(void *state, const crowdcut_call *call, int *owner,
                                    crowdcut_error *err)
{
    (void)state;
    if (BANDS_SKEW < 0)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "this build is <broken>");
    const crowdcut_items *items = &call->items;
    double total = 1;
    for (int i = 0; i < items->count; i++)
        total += (double)items->load[i];
    double dealt = -BANDS_SKEW * total;
    for (int i = 0; i < items->count; i++) {
        owner[i] = dealt > 0 ? (int)(call->setup->ranks * dealt / total) : 0;
        dealt += (double)items->load[i];
    }
    return CROWDCUT_OK;
}

const crowdcut_partitioner_type crowdcut_plugin = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "bands",
    .summary = "bands of equal load",
    .interval_ticks = {[CROWDCUT_LEVEL_SECTORS] = BANDS_INTERVAL},
    .assign = bands_assign,
};
