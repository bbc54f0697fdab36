/* The control: a grid of equal blocks that never changes, as simulators have without balancing. */
#include <math.h>

#include "partitioners/algorithms/shared/items.h"
#include "partitioners/algorithms/shared/rank_grid.h"

static crowdcut_status static_assign(void *state, const crowdcut_call *call, int *owner,
                                     crowdcut_error *err)
{
    (void)state, (void)err;
    if (call->number > 0)
        return CROWDCUT_OK;
    const crowdcut_sectors *grid = call->setup->sectors;
    double length[CROWDCUT_MAX_AXES];
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
        length[a] = grid->cells[a] * grid->size[a];
    const rank_grid blocks = rank_grid_choose(call->setup->ranks, sector_axes(grid), length,
                                              grid->cells, (rank_grid){0});
    for (int s = 0; s < grid->count; s++) {
        owner[s] = 0;
        for (int a = sector_axes(grid) - 1; a >= 0; a--) {
            const double cell = (grid->centre[a][s] - grid->corner[a]) / grid->size[a];
            const int64_t inside = (int64_t)fmax(0, fmin(cell, grid->cells[a] - 1));
            owner[s] =
                owner[s] * blocks.along[a] + (int)(inside * blocks.along[a] / grid->cells[a]);
        }
    }
    return CROWDCUT_OK;
}

const crowdcut_partitioner_type crowdcut_static = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "static",
    .summary = "equal blocks that never change",
    .interval_ticks = {[CROWDCUT_LEVEL_SECTORS] = 1e9},
    .works_in_3d = true,
    .works_without_grid = true,
    .assign = static_assign,
};
