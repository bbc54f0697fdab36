/* The density is counted on a grid over the crowd, and averaged over about the view. */
#include "partitioners/algorithms/lookahead/pairs.h"

#include <math.h>

#include "partitioners/core/costs.h"
#include "partitioners/core/status.h"

enum { MOST_CELLS = 1 << 14, LOAD_SCALE = 8 };

crowdcut_box box_round_items(const crowdcut_call *call)
{
    const crowdcut_items *items = &call->items;
    const int axes = call->setup->sectors->dimensions;
    double extreme[CROWDCUT_MAX_AXES][2] = {0};
    for (int a = 0; a < axes; a++) {
        double low = INFINITY;
        double high = -INFINITY;
        for (int i = 0; i < items->count; i++) {
            const double at = items->position[a][i];
            low = at < low && items->agents[i] > 0 ? at : low;
            high = at > high && items->agents[i] > 0 ? at : high;
        }
        extreme[a][0] = -low;
        extreme[a][1] = high;
    }
    crowdcut_reduce_max_real(call->setup, *extreme, 2 * (size_t)axes);
    crowdcut_box box = {0};
    for (int a = 0; a < axes; a++) {
        box.low[a] = -extreme[a][0];
        box.high[a] = extreme[a][1];
    }
    return box;
}

typedef struct density_grid {
    crowdcut_box box;
    int axes, cells[CROWDCUT_MAX_AXES], count;
    double width[CROWDCUT_MAX_AXES];
    bool wraps[CROWDCUT_MAX_AXES];
} density_grid;

static density_grid cover(const crowdcut_call *call)
{
    const crowdcut_sectors *world = call->setup->sectors;
    density_grid grid = {box_round_items(call), world->dimensions, .count = 0};
    double width = fmax(world->view * 2 / 3, call->census ? world->width : 0);
    // NOLINTNEXTLINE(cert-flp30-c): the width grows by a factor, and counts nothing.
    for (double count = INFINITY; count > MOST_CELLS; width *= 1.2) {
        count = 1;
        for (int a = 0; a < grid.axes; a++) {
            const double length =
                fmax(0, grid.box.high[a] - grid.box.low[a]) + (call->census ? world->size[a] : 0);
            const double cells = fmax(1, floor(length / width + 1e-6));
            count *= cells;
            grid.cells[a] = (int)fmin(cells, MOST_CELLS);
            grid.width[a] = fmax(length / cells, width);
            grid.wraps[a] =
                world->periodic[a] && length + width > call->box.high[a] - call->box.low[a];
        }
        grid.count = (int)fmin(count, MOST_CELLS);
    }
    return grid;
}

static int cell_of(const density_grid *grid, const crowdcut_items *items, int item)
{
    int cell = 0;
    for (int a = grid->axes - 1; a >= 0; a--) {
        const double at = (items->position[a][item] - grid->box.low[a]) / grid->width[a] + 1e-6;
        cell = cell * grid->cells[a] + (at < grid->cells[a] ? (int)at : grid->cells[a] - 1);
    }
    return cell;
}

/* Turns counts into the agents within the view of one in the cell. `spare` is as long. */
static const double *count_in_view(const density_grid *grid, double view, double *counts,
                                   double *spare)
{
    double volume = grid->axes == 2 ? M_PI * view * view : 4 * M_PI / 3 * view * view * view;
    for (int a = 0, stride = 1; a < grid->axes; stride *= grid->cells[a++]) {
        const int cells = grid->cells[a];
        const double side =
            fmin(1.0 / 3, view / grid->width[a] * 3 / 16); /* of a ball, next door */
        const double factor = (a == 0 ? volume : 1) / grid->width[a];
        for (int c = 0; c < grid->count; c++) {
            const int along = c / stride % cells;
            const double before = along > 0        ? counts[c - stride]
                                  : grid->wraps[a] ? counts[c + (cells - 1) * stride]
                                                   : 0;
            const double after = along + 1 < cells ? counts[c + stride]
                                 : grid->wraps[a]  ? counts[c - along * stride]
                                                   : 0;
            spare[c] = factor * ((1 - 2 * side) * counts[c] + side * (before + after));
        }
        double *const smoothed = spare;
        spare = counts;
        counts = smoothed;
    }
    return counts;
}

crowdcut_status add_pairs_to_loads(crowdcut_call *call, crowdcut_setup *setup, arena *memory,
                                   crowdcut_error *err)
{
    const crowdcut_items *items = &call->items;
    const density_grid grid = cover(call);
    int64_t *load = ARENA_NEW(memory, int64_t, items->count);
    int64_t *agents = ARENA_NEW(memory, int64_t, grid.count);
    double *counts = ARENA_NEW(memory, double, 2 * grid.count);
    TRY(crowdcut_agree(setup, memory->failed ? fail_memory(err) : CROWDCUT_OK, err));
    for (int i = 0; i < items->count; i++)
        if (items->agents[i] > 0)
            agents[load[i] = cell_of(&grid, items, i)] += items->agents[i];
    crowdcut_reduce(setup, CROWDCUT_SUM, agents, (size_t)grid.count);
    for (int c = 0; c < grid.count; c++)
        counts[c] = (double)agents[c];
    const double *in_view = count_in_view(&grid, setup->sectors->view, counts, counts + grid.count);
    setup->costs = costs_scaled(&setup->costs, LOAD_SCALE);
    setup->weight_unit *= LOAD_SCALE;
    for (int i = 0; i < items->count; i++) {
        const double pairs = (double)items->agents[i] * fmax(0, in_view[load[i]] - 1) / 2;
        load[i] =
            LOAD_SCALE * items->load[i] + (int64_t)fmin(setup->costs.pair * pairs + 0.5, 1e11);
    }
    call->items.load = load;
    return CROWDCUT_OK;
}
