#include "partitioners/crowdcut.h"

/* Cuts the items, in their order, into runs of equal load. */
static crowdcut_status lookahead_assign(void *state, const crowdcut_call *call, int *owner,
                                        crowdcut_error *err)
{
    (void)state, (void)err;
    int64_t total = 0;
    for (int i = 0; i < call->items.count; i++)
        total += call->items.load[i];
    int64_t before = 0;
    for (int i = 0; i < call->items.count; i++) {
        owner[i] = (int)(before * call->setup->ranks / (total + 1));
        before += call->items.load[i];
    }
    return CROWDCUT_OK;
}

const crowdcut_partitioner_type crowdcut_lookahead = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "lookahead",
    .summary = "runs of equal load",
    .default_level = CROWDCUT_LEVEL_AGENTS,
    .interval_ticks = {25, 25},
    .assign = lookahead_assign,
};
