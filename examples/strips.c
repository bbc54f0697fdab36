/* A partitioner as a plug-in: strips of equal load, at either level.
 *
 *   cc -shared -fPIC strips.c -o strips.so $(pkg-config --cflags crowdcut)
 *   crowdcut compare corridor --plugin ./strips.so -p strips:rows=0/1,metis */
#include <crowdcut.h>
#include <stdlib.h>

static const crowdcut_param params[] = {
    {"rows", CROWDCUT_PARAM_INTEGER, .initial = 0, .min = 0, .max = 1, .tries = "0/1",
     .help = "1 makes the strips of rows, 0 of columns"},
    {0},
};

static int line_of(const crowdcut_call *call, int item)
{
    const crowdcut_sectors *grid = call->setup->sectors;
    const int cell = grid->cell[call->items.sector[item]];
    return call->setup->params[0] != 0 ? cell / grid->columns % grid->rows : cell % grid->columns;
}

static crowdcut_status assign(void *state, const crowdcut_call *call, int *owner,
                              crowdcut_error *err)
{
    (void)state;
    const int lines = call->setup->sectors->columns + call->setup->sectors->rows;
    int64_t *load_before = calloc((size_t)lines + 1, sizeof *load_before);
    if (!load_before)
        return crowdcut_fail(err, CROWDCUT_ERR_MEMORY, "out of memory");
    for (int i = 0; i < call->items.count; i++)
        load_before[line_of(call, i) + 1] += call->items.load[i];
    for (int line = 0; line < lines; line++)
        load_before[line + 1] += load_before[line];
    for (int i = 0; i < call->items.count; i++)
        owner[i] =
            (int)(load_before[line_of(call, i)] * call->setup->ranks / (load_before[lines] + 1));
    free(load_before);
    return CROWDCUT_OK;
}

const crowdcut_partitioner_type crowdcut_plugin = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "strips",
    .summary = "strips of equal load",
    .params = params,
    .interval_ticks = {[CROWDCUT_LEVEL_SECTORS] = 250, [CROWDCUT_LEVEL_AGENTS] = 250},
    .assign = assign,
    .works_in_3d = true,
};
