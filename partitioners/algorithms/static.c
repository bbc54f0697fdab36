/* The control: a grid of equal blocks that never changes, as simulators have without balancing. */
#include <math.h>

#include "partitioners/algorithms/shared/items.h"
#include "partitioners/algorithms/shared/planes.h"
#include "partitioners/core/status.h"

enum { GRID };

static const crowdcut_param static_params[] = {[GRID] = GRID_PARAM, {0}};

static crowdcut_status static_assign(void *state, const crowdcut_call *call, int *owner,
                                     crowdcut_error *err)
{
    (void)state;
    if (call->number > 0)
        return CROWDCUT_OK;
    const crowdcut_sectors *grid = call->setup->sectors;
    double length[CROWDCUT_MAX_AXES];
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
        length[a] = grid->cells[a] * grid->size[a];
    rank_grid blocks;
    TRY(planes_choose_grid(call->setup, call->setup->params[GRID], length, grid->cells, &blocks,
                           err));
    for (int s = 0; s < grid->count; s++) {
        owner[s] = 0;
        for (int a = grid->dimensions - 1; a >= 0; a--) {
            const double cell = (grid->centre[a][s] - grid->corner[a]) / grid->size[a];
            const int64_t inside = (int64_t)fmax(0, fmin(cell, grid->cells[a] - 1));
            owner[s] =
                owner[s] * blocks.along[a] + (int)(inside * blocks.along[a] / grid->cells[a]);
        }
    }
    return CROWDCUT_OK;
}

static crowdcut_status static_cut(void *state, const crowdcut_call *call, crowdcut_cut *cuts,
                                  int *owner, // NOLINT(readability-non-const-parameter)
                                  crowdcut_error *err)
{
    (void)state, (void)owner;
    if (call->number > 0)
        return CROWDCUT_OK;
    SCOPED_ARENA(scratch);
    planes even;
    TRY(planes_space_evenly(call, call->setup->params[GRID], &scratch, &even, err));
    planes_write(&even, &call->box, cuts);
    return CROWDCUT_OK;
}

const crowdcut_partitioner_type crowdcut_static = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "static",
    .summary = "equal blocks that never change",
    .params = static_params,
    .interval_ticks = {[CROWDCUT_LEVEL_SECTORS] = 1e9, [CROWDCUT_LEVEL_REGIONS] = 1e9},
    .works_in_3d = true,
    .distribution = CROWDCUT_DISTRIBUTED,
    .works_without_grid = true,
    .assign = static_assign,
    .cut = static_cut,
};
