/* A plug-in at level regions that runs distributed: slabs of about equal load across x. Each rank
 * sees only its own agents, and one sum gives all the histogram that places the cuts.
 *
 *   cc -shared -fPIC slabs.c -o slabs.so $(pkg-config --cflags crowdcut)
 *   crowdcut compare corridor --plugin ./slabs.so -p slabs,lammps-rcb */
#include <crowdcut.h>

enum { BINS = 1024 };

static crowdcut_status cut(void *state, const crowdcut_call *call, crowdcut_cut *cuts,
                           int *owner, // NOLINT(readability-non-const-parameter)
                           crowdcut_error *err)
{
    (void)state, (void)owner, (void)err;
    const double low = call->box.low[0];
    const double width = (call->box.high[0] - low) / BINS;
    int64_t load[BINS] = {0};
    for (int i = 0; i < call->items.count; i++) {
        const double bin = (call->items.x[i] - low) / width;
        load[bin < 0 ? 0 : bin < BINS ? (int)bin : BINS - 1] += call->items.load[i];
    }
    crowdcut_reduce(call->setup, CROWDCUT_SUM, load, BINS);
    for (int bin = 1; bin < BINS; bin++)
        load[bin] += load[bin - 1];

    /* Each cut takes one slab off what is left. */
    const int ranks = call->setup->ranks;
    for (int slab = 1, bin = 0; slab < ranks; slab++) {
        while (bin < BINS - 1 && load[bin] * ranks < load[BINS - 1] * slab)
            bin++;
        cuts[slab - 1] =
            (crowdcut_cut){.axis = 0, .parts_below = 1, .position = low + (bin + 1) * width};
    }
    return CROWDCUT_OK;
}

const crowdcut_partitioner_type crowdcut_plugin = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "slabs",
    .summary = "slabs of equal load across x",
    .default_level = CROWDCUT_LEVEL_REGIONS,
    .interval_ticks = {[CROWDCUT_LEVEL_REGIONS] = 250},
    .cut = cut,
    .works_in_3d = true,
    .distribution = CROWDCUT_DISTRIBUTED,
    .operations_per_item = 1,
};
