/* The control: a grid of equal blocks that never changes, as simulators have without balancing. */
#include "partitioners/crowdcut.h"

/* Of the ways to write the ranks as across x down, the one with the shortest cuts. Those that leave
 * a block without a cell come last. */
static int blocks_across(const crowdcut_sectors *grid, int ranks)
{
    int best = 0;
    int best_used = 0;
    double best_length = 0;
    for (int across = 1; across <= ranks; across++) {
        if (ranks % across != 0)
            continue;
        const int down = ranks / across;
        const int used = (across < grid->columns ? across : grid->columns) *
                         (down < grid->rows ? down : grid->rows);
        const double length =
            across * grid->height * grid->rows + down * grid->width * grid->columns;
        if (used > best_used || (used == best_used && length < best_length)) {
            best = across;
            best_used = used;
            best_length = length;
        }
    }
    return best;
}

static crowdcut_status static_assign(void *state, const crowdcut_call *call, int *owner,
                                     crowdcut_error *err)
{
    (void)state, (void)err;
    if (call->number > 0)
        return CROWDCUT_OK;
    const crowdcut_sectors *grid = call->setup->sectors;
    const int across = blocks_across(grid, call->setup->ranks);
    const int down = call->setup->ranks / across;
    for (int s = 0; s < grid->count; s++) {
        const int64_t column = grid->cell[s] % grid->columns;
        const int64_t row = grid->cell[s] / grid->columns;
        owner[s] = (int)(row * down / grid->rows * across + column * across / grid->columns);
    }
    return CROWDCUT_OK;
}

const crowdcut_partitioner_type crowdcut_static = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "static",
    .summary = "equal blocks that never change",
    .interval_ticks = {[CROWDCUT_LEVEL_SECTORS] = 1e9},
    .assign = static_assign,
};
