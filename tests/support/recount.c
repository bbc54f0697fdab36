#include "tests/support/recount.h"

#include <glib.h>
#include <math.h>
#include <string.h>

struct recount {
    const grid *grid;
    int ranks;
    int *here;  /* [sector * ranks + rank] */
    bool *sees; /* likewise */
    bool *hears;
    GArray *ids, *ranks_before, *ranks_now;
};

recount *recount_create(const grid *grid, int ranks)
{
    const gsize pairs = (gsize)grid->sectors.count * (gsize)ranks;
    recount *self = g_new(recount, 1);
    *self = (recount){grid,
                      ranks,
                      g_new(int, pairs),
                      g_new(bool, pairs),
                      g_new(bool, (gsize)ranks *(gsize)ranks),
                      g_array_new(FALSE, FALSE, sizeof(uint64_t)),
                      g_array_new(FALSE, FALSE, sizeof(int)),
                      g_array_new(FALSE, FALSE, sizeof(int))};
    return self;
}

void recount_destroy(recount *self)
{
    g_free(self->here);
    g_free(self->sees);
    g_free(self->hears);
    g_array_unref(self->ids);
    g_array_unref(self->ranks_before);
    g_array_unref(self->ranks_now);
    g_free(self);
}

static int cell_of(const grid_axis *axis, double coordinate)
{
    return (int)floor((coordinate - axis->start) / axis->size);
}

static int wrapped(const grid_axis *axis, int cell)
{
    return axis->periodic ? (cell % axis->cells + axis->cells) % axis->cells : cell;
}

static int sector_in(const grid *grid, int column, int row)
{
    column = wrapped(&grid->x, column);
    row = wrapped(&grid->y, row);
    if (column < 0 || column >= grid->x.cells || row < 0 || row >= grid->y.cells)
        return CROWDCUT_NONE;
    return grid->sectors.of_cell[row * grid->x.cells + column];
}

static double gap(const grid_axis *axis, double coordinate, int cell)
{
    const double low = axis->start + cell * axis->size;
    return MAX(0, MAX(low - coordinate, coordinate - low - axis->size));
}

static double squared_distance(const grid *grid, double x, double y, int column, int row)
{
    const double dx = gap(&grid->x, x, column);
    const double dy = gap(&grid->y, y, row);
    return dx * dx + dy * dy;
}

/* Of the copies of a cell on a periodic axis, the one nearest to the coordinate. */
static int nearest_copy(const grid_axis *axis, double coordinate, int cell)
{
    const double turns = ((coordinate - axis->start) / axis->size - cell - 0.5) / axis->cells;
    return axis->periodic ? cell + axis->cells * (int)round(turns) : cell;
}

static int clamped_cell(const grid_axis *axis, double coordinate)
{
    const int cell = cell_of(axis, coordinate);
    return axis->periodic ? cell : CLAMP(cell, 0, axis->cells - 1);
}

static int home_sector(const grid *grid, double x, double y)
{
    int home = sector_in(grid, clamped_cell(&grid->x, x), clamped_cell(&grid->y, y));
    if (home != CROWDCUT_NONE)
        return home;
    double nearest = INFINITY;
    for (int s = 0; s < grid->sectors.count; s++) {
        const int cell = grid->sectors.cell[s];
        const double distance =
            squared_distance(grid, x, y, nearest_copy(&grid->x, x, cell % grid->x.cells),
                             nearest_copy(&grid->y, y, cell / grid->x.cells));
        if (distance < nearest) {
            nearest = distance;
            home = s;
        }
    }
    return home;
}

static void look_around(recount *self, double x, double y, int rank)
{
    const grid *grid = self->grid;
    const int left = cell_of(&grid->x, x - grid->view);
    const int right = cell_of(&grid->x, x + grid->view);
    const int top = cell_of(&grid->y, y + grid->view);
    for (int row = cell_of(&grid->y, y - grid->view); row <= top; row++)
        for (int column = left; column <= right; column++) {
            const int sector = sector_in(grid, column, row);
            if (sector != CROWDCUT_NONE &&
                squared_distance(grid, x, y, column, row) < grid->view * grid->view)
                self->sees[sector * self->ranks + rank] = true;
        }
}

static void count_sector(recount *self, int sector, const int *sector_owner, rank_counts *counts)
{
    for (int r = 0; r < self->ranks; r++) {
        if (!self->sees[sector * self->ranks + r])
            continue;
        int foreign = 0;
        for (int other = 0; other < self->ranks; other++) {
            const int agents = other == r ? 0 : self->here[sector * self->ranks + other];
            foreign += agents;
            counts[r].messages += agents > 0 && !self->hears[r * self->ranks + other];
            self->hears[r * self->ranks + other] |= agents > 0;
        }
        counts[r].halo += foreign;
        counts[r].subscribed += sector_owner ? sector_owner[sector] != r : foreign > 0;
    }
}

static int64_t count_migrations(recount *self, const frame *frame)
{
    int64_t migrations = 0;
    guint before = 0;
    for (size_t i = 0; i < frame->count; i++) {
        while (before < self->ids->len && g_array_index(self->ids, uint64_t, before) < frame->id[i])
            before++;
        if (before < self->ids->len && g_array_index(self->ids, uint64_t, before) == frame->id[i])
            migrations += g_array_index(self->ranks_before, int, before) !=
                          g_array_index(self->ranks_now, int, i);
    }
    g_array_append_vals(g_array_set_size(self->ids, 0), frame->id, (guint)frame->count);
    GArray *spare = self->ranks_before;
    self->ranks_before = self->ranks_now;
    self->ranks_now = spare;
    return migrations;
}

int64_t recount_frame(recount *self, const frame *frame, const int *sector_owner,
                      const int *agent_rank, rank_counts *counts)
{
    const size_t ranks = (size_t)self->ranks;
    const size_t pairs = (size_t)self->grid->sectors.count * ranks;
    memset(self->here, 0, pairs * sizeof *self->here);
    memset(self->sees, 0, pairs * sizeof *self->sees);
    memset(self->hears, 0, ranks * ranks * sizeof *self->hears);
    memset(counts, 0, ranks * sizeof *counts);
    g_array_set_size(self->ranks_now, (guint)frame->count);
    for (size_t i = 0; i < frame->count; i++) {
        const int home = home_sector(self->grid, frame->x[i], frame->y[i]);
        const int rank = sector_owner ? sector_owner[home] : agent_rank[i];
        g_array_index(self->ranks_now, int, i) = rank;
        counts[rank].load += frame_weight(frame, i);
        self->here[home * self->ranks + rank]++;
        self->sees[home * self->ranks + rank] = true;
        look_around(self, frame->x[i], frame->y[i], rank);
    }
    for (int s = 0; s < self->grid->sectors.count; s++)
        count_sector(self, s, sector_owner, counts);
    return count_migrations(self, frame);
}
