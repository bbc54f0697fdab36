/* Zoltan's space-filling curve minimises the largest load: it orders the items along a Hilbert
 * curve, and cuts that into stretches of equal load. The curve's locality keeps the halo low. */
#include "partitioners/algorithms/peers/adapter.h"
#include "partitioners/algorithms/peers/zoltan/session.h"
#include "partitioners/algorithms/shared/random.h"
#include "partitioners/core/status.h"

static const double NUDGE = 1e-5; /* of the items' extent along each axis */

/* Zoltan stretches each axis to the same length, which turns a queue into a square and cuts it
 * lengthwise, unless it may drop the axes along which the items hardly spread. */
static crowdcut_status hsfc_start(void *state, const crowdcut_setup *setup, crowdcut_error *err)
{
    return zoltan_start(state, setup, "HSFC", (zoltan_setting[]){{"REDUCE_DIMENSIONS", 1}, {0}},
                        err);
}

/* Moves each agent a little, by its id. The axes along which nobody spreads stay as they are. */
static void nudge(crowdcut_call *call, arena *memory)
{
    const crowdcut_sectors *sectors = call->setup->sectors;
    crowdcut_items *items = &call->items;
    double extent[CROWDCUT_MAX_AXES];
    zoltan_extent(call, extent);
    if (extent[0] + extent[1] + extent[2] == 0)
        extent[0] = sectors->width;
    for (int a = 0; a < sectors->dimensions; a++) {
        double *moved = ARENA_NEW(memory, double, items->count);
        const double step = NUDGE / 0x1p16 * extent[a];
        for (int i = 0; moved && i < items->count; i++)
            moved[i] = items->position[a][i] +
                       step * (uint16_t)(random_next(&(uint64_t){items->id[i]}) >> 16 * a);
        items->position[a] = moved;
    }
}

/* Zoltan reads unset memory, and often fails, if the load runs out before the last part but one. So
 * it gets no more parts than can be filled, no item above a part's load, and no two on one spot. */
static crowdcut_status hsfc_assign(void *state, const crowdcut_call *call, int *owner,
                                   crowdcut_error *err)
{
    const crowdcut_items *items = &call->items;
    const int parts = count_usable_parts(call);
    if (parts < 2)
        return CROWDCUT_OK;
    SCOPED_ARENA(memory);
    crowdcut_call adjusted = *call;
    if (call->setup->level == CROWDCUT_LEVEL_AGENTS)
        nudge(&adjusted, &memory);
    int64_t *load = ARENA_NEW(&memory, int64_t, items->count);
    TRY(crowdcut_agree(call->setup, memory.failed ? fail_memory(err) : CROWDCUT_OK, err));
    const int64_t cap = (int64_t)load_cap(call, parts);
    for (int i = 0; i < items->count; i++)
        load[i] = items->load[i] < cap ? items->load[i] : cap;
    adjusted.items.load = load;
    zoltan_set(state, "NUM_GLOBAL_PARTS", parts);
    return zoltan_partition(state, &adjusted, owner, err);
}

const crowdcut_partitioner_type crowdcut_zoltan_hsfc = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "zoltan-hsfc",
    .summary = "Zoltan cuts a Hilbert curve into stretches of equal load",
    .interval_ticks = {250, 500},
    .from_scratch = true,
    .needs_mpi = true,
    .distribution = CROWDCUT_DISTRIBUTED_INEXACT,
    .works_in_3d = true,
    .operations_per_item = 70,
    .works_without_grid = true,
    .state_size = sizeof(zoltan_session),
    .start = hsfc_start,
    .assign = hsfc_assign,
    .stop = zoltan_stop,
    .checkpoint = zoltan_checkpoint,
};
