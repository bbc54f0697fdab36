/* The ranks own stripes in turn, and each call shifts them by one column. */
#include "harness/live/stripes.h"

static crowdcut_status assign(void *state, const crowdcut_call *call, int *owner,
                              crowdcut_error *err)
{
    (void)state, (void)err;
    const crowdcut_sectors *sectors = call->setup->sectors;
    const int width = (int)call->setup->params[0];
    for (int s = 0; s < sectors->count; s++) {
        const int column = sectors->cell[s] % sectors->columns;
        owner[s] = (int)((column + call->number) / width % call->setup->ranks);
    }
    return CROWDCUT_OK;
}

const crowdcut_partitioner_type stripes_type = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = STRIPES_NAME,
    .params = (const crowdcut_param[]){{"width", CROWDCUT_PARAM_INTEGER, .initial = 4, .min = 1,
                                        .max = 1000, .help = "in columns"},
                                       {0}},
    .interval_ticks = {[CROWDCUT_LEVEL_SECTORS] = 1},
    .assign = assign,
};
