#include "partitioners/algorithms/shared/planes.h"

#include <string.h>

#include "partitioners/algorithms/shared/items.h"
#include "partitioners/core/status.h"

crowdcut_status planes_choose_grid(const crowdcut_setup *setup, double wanted, const double *length,
                                   const int *cells, rank_grid *out, crowdcut_error *err)
{
    const rank_grid asked = rank_grid_of_param(wanted);
    const int dimensions = setup->sectors->dimensions;
    const int axes = cells && asked.along[2] == 0 ? sector_axes(setup->sectors) : dimensions;
    *out = rank_grid_choose(setup->ranks, axes, length, cells, asked);
    if (out->along[0] > 0)
        return CROWDCUT_OK;
    return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                         "grid=%s does not make %d ranks in %d dimensions; change it or the number "
                         "of ranks, or write * for a number that may be chosen",
                         rank_grid_format(asked).text, setup->ranks, dimensions);
}

static crowdcut_status lay_out(rank_grid grid, arena *memory, planes *out, crowdcut_error *err)
{
    out->grid = grid;
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++) {
        if (!(out->at[a] = ARENA_NEW(memory, double, grid.along[a] + 1)))
            return fail_memory(err);
        for (int p = 0; p <= grid.along[a]; p++)
            out->at[a][p] = (double)p / grid.along[a];
    }
    return CROWDCUT_OK;
}

crowdcut_status planes_space_evenly(const crowdcut_call *call, double wanted, arena *memory,
                                    planes *out, crowdcut_error *err)
{
    double length[CROWDCUT_MAX_AXES];
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
        length[a] = call->box.high[a] - call->box.low[a];
    rank_grid grid;
    TRY(planes_choose_grid(call->setup, wanted, length, NULL, &grid, err));
    return lay_out(grid, memory, out, err);
}

/* The tree halves the slabs along x, then those along y, and then those along z. */
static void write_subtree(const planes *self, const crowdcut_box *box, int axis, int first,
                          int slabs, crowdcut_cut *cuts)
{
    if (slabs == 1) {
        if (axis + 1 < CROWDCUT_MAX_AXES)
            write_subtree(self, box, axis + 1, 0, self->grid.along[axis + 1], cuts);
        return;
    }
    const int middle = first + slabs / 2;
    int below = slabs / 2;
    for (int a = axis + 1; a < CROWDCUT_MAX_AXES; a++)
        below *= self->grid.along[a];
    *cuts = (crowdcut_cut){
        axis, below, box->low[axis] + self->at[axis][middle] * (box->high[axis] - box->low[axis])};
    write_subtree(self, box, axis, first, slabs / 2, cuts + 1);
    write_subtree(self, box, axis, middle, slabs - slabs / 2, cuts + below);
}

void planes_write(const planes *self, const crowdcut_box *box, crowdcut_cut *cuts)
{
    write_subtree(self, box, 0, 0, self->grid.along[0], cuts);
}

/* Takes the planes in ascending order, until each axis has all of its own. */
static void read_subtree(planes *self, const crowdcut_box *box, const crowdcut_cut *cut, int parts,
                         int *taken)
{
    if (parts == 1)
        return;
    const int a = cut->axis;
    read_subtree(self, box, cut + 1, cut->parts_below, taken);
    if (++taken[a] < self->grid.along[a])
        self->at[a][taken[a]] = (cut->position - box->low[a]) * box_scale(box, a);
    read_subtree(self, box, cut + cut->parts_below, parts - cut->parts_below, taken);
}

crowdcut_status planes_read(const crowdcut_call *call, const crowdcut_cut *cuts, arena *memory,
                            planes *out, crowdcut_error *err)
{
    int count[CROWDCUT_MAX_AXES] = {0};
    for (int c = 0; c < call->setup->ranks - 1; c++)
        count[cuts[c].axis]++;
    rank_grid grid;
    for (int a = 0, blocks = 1; a < CROWDCUT_MAX_AXES; blocks *= grid.along[a++])
        grid.along[a] = count[a] / blocks + 1;
    TRY(lay_out(grid, memory, out, err));
    read_subtree(out, &call->box, cuts, call->setup->ranks, (int[CROWDCUT_MAX_AXES]){0});
    return CROWDCUT_OK;
}

double planes_imbalance(const planes *self, const crowdcut_call *call, int64_t *load)
{
    const crowdcut_items *items = &call->items;
    const int ranks = call->setup->ranks;
    const crowdcut_box *box = &call->box;
    const double scale[] = {box_scale(box, 0), box_scale(box, 1), box_scale(box, 2)};
    const int axes = call->setup->sectors->dimensions;
    memset(load, 0, (size_t)ranks * sizeof *load);
    for (int i = 0; i < items->count; i++) {
        int rank = 0;
        for (int a = 0; a < axes; a++)
            rank = rank * self->grid.along[a] +
                   planes_slab(self->at[a], self->grid.along[a],
                               (items->position[a][i] - box->low[a]) * scale[a]);
        load[rank] += items->load[i];
    }
    crowdcut_reduce(call->setup, CROWDCUT_SUM, load, (size_t)ranks);
    int64_t total = 0;
    int64_t most = 0;
    for (int r = 0; r < ranks; r++) {
        total += load[r];
        most = load[r] > most ? load[r] : most;
    }
    return total > 0 ? (double)most * ranks / (double)total - 1 : 0;
}
