#include "scenarios/given.h"

#include <inttypes.h>

static crowdcut_status given_assign(void *state, const crowdcut_call *call, int *owner,
                                    crowdcut_error *err)
{
    (void)state;
    const crowdcut_items *items = &call->items;
    for (int i = 0; i < items->count; i++) {
        owner[i] = items->recorded ? items->recorded[i] : CROWDCUT_NONE;
        if (owner[i] < 0 || owner[i] >= call->setup->ranks)
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "frame %" PRId64 " records no valid rank for id %" PRIu64,
                                 call->frame, items->id[i]);
    }
    return CROWDCUT_OK;
}

const crowdcut_partitioner_type given_type = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "given",
    .summary = "the ranks that your own program chose",
    .default_level = CROWDCUT_LEVEL_AGENTS,
    .interval_ticks = {[CROWDCUT_LEVEL_AGENTS] = 1e-9},
    .assign = given_assign,
};
