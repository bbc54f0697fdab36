/* A distributed plug-in whose result depends on which rank holds which agents. */
#include <crowdcut.h>

static crowdcut_status assign(void *state, const crowdcut_call *call, int *owner,
                              crowdcut_error *err)
{
    (void)state, (void)err;
    for (int i = 0; i < call->items.count; i += 3)
        owner[i] = i / 3 % call->setup->ranks;
    return CROWDCUT_OK;
}

/* Slabs whose width follows the largest share of the agents. */
static crowdcut_status cut(void *state, const crowdcut_call *call, crowdcut_cut *cuts, int *owner,
                           crowdcut_error *err)
{
    (void)state, (void)err;
    const int ranks = call->setup->ranks;
    int64_t most = call->items.count;
    crowdcut_reduce(call->setup, CROWDCUT_MAX, &most, 1);
    const double width = (call->box.high[0] - call->box.low[0]) / ranks + (double)(most % 17);
    for (int part = 0; part < ranks; part++) {
        owner[part] = part;
        if (part > 0)
            cuts[part - 1] = (crowdcut_cut){0, 1, call->box.low[0] + part * width};
    }
    return CROWDCUT_OK;
}

const crowdcut_partitioner_type crowdcut_plugin = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "local",
    .interval_ticks = {[CROWDCUT_LEVEL_AGENTS] = 10, [CROWDCUT_LEVEL_REGIONS] = 10},
    .default_level = CROWDCUT_LEVEL_AGENTS,
    .assign = assign,
    .cut = cut,
    .distribution = CROWDCUT_DISTRIBUTED_INEXACT,
};
