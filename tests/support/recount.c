#include "tests/support/recount.h"

#include <glib.h>
#include <math.h>
#include <string.h>

struct recount {
    const grid *grid;
    int ranks;
    double linger_ticks, tick;
    int *here;                /* [sector * ranks + rank] */
    bool *sees, *subscribed;  /* likewise */
    double *subscribed_until; /* likewise */
    bool *hears;
    GArray *ids, *ranks_before, *ranks_now;
};

recount *recount_create(const grid *grid, int ranks, double linger_ticks)
{
    const gsize pairs = (gsize)grid->sectors.count * (gsize)ranks;
    recount *self = g_new(recount, 1);
    *self = (recount){.grid = grid,
                      .ranks = ranks,
                      .linger_ticks = linger_ticks,
                      .here = g_new(int, pairs),
                      .sees = g_new(bool, pairs),
                      .subscribed = g_new0(bool, pairs),
                      .subscribed_until = g_new0(double, pairs),
                      .hears = g_new(bool, (gsize)ranks *(gsize)ranks),
                      .ids = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
                      .ranks_before = g_array_new(FALSE, FALSE, sizeof(int)),
                      .ranks_now = g_array_new(FALSE, FALSE, sizeof(int))};
    return self;
}

void recount_destroy(recount *self)
{
    g_free(self->here);
    g_free(self->sees);
    g_free(self->subscribed);
    g_free(self->subscribed_until);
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

static int sector_in(const grid *grid, int column, int row, int layer)
{
    column = wrapped(&grid->x, column);
    row = wrapped(&grid->y, row);
    layer = wrapped(&grid->z, layer);
    if (column < 0 || column >= grid->x.cells || row < 0 || row >= grid->y.cells || layer < 0 ||
        layer >= grid->z.cells)
        return CROWDCUT_NONE;
    return grid->sectors.of_cell[(layer * grid->y.cells + row) * grid->x.cells + column];
}

static double gap(const grid_axis *axis, double coordinate, int cell)
{
    const double low = axis->start + cell * axis->size;
    return MAX(0, MAX(low - coordinate, coordinate - low - axis->size));
}

static double squared_distance(const grid *grid, const int32_t *at, int column, int row, int layer)
{
    const double dx = gap(&grid->x, at[0], column);
    const double dy = gap(&grid->y, at[1], row);
    const double dz = gap(&grid->z, at[2], layer);
    return dx * dx + dy * dy + dz * dz;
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

static int home_sector(const grid *grid, const int32_t *at)
{
    int home = sector_in(grid, clamped_cell(&grid->x, at[0]), clamped_cell(&grid->y, at[1]),
                         clamped_cell(&grid->z, at[2]));
    if (home != CROWDCUT_NONE)
        return home;
    double nearest = INFINITY;
    for (int s = 0; s < grid->sectors.count; s++) {
        const div_t across = div(grid->sectors.cell[s], grid->x.cells);
        const double distance =
            squared_distance(grid, at, nearest_copy(&grid->x, at[0], across.rem),
                             nearest_copy(&grid->y, at[1], across.quot % grid->y.cells),
                             nearest_copy(&grid->z, at[2], across.quot / grid->y.cells));
        if (distance < nearest) {
            nearest = distance;
            home = s;
        }
    }
    return home;
}

static void look_around(recount *self, const int32_t *at, int rank)
{
    const grid *grid = self->grid;
    int low[CROWDCUT_MAX_AXES] = {0};
    int high[CROWDCUT_MAX_AXES] = {0};
    for (int a = 0; a < grid->sectors.dimensions; a++) {
        low[a] = cell_of(&grid->axis[a], at[a] - grid->view);
        high[a] = cell_of(&grid->axis[a], at[a] + grid->view);
    }
    for (int layer = low[2]; layer <= high[2]; layer++)
        for (int row = low[1]; row <= high[1]; row++)
            for (int column = low[0]; column <= high[0]; column++) {
                const int sector = sector_in(grid, column, row, layer);
                if (sector != CROWDCUT_NONE &&
                    squared_distance(grid, at, column, row, layer) < grid->view * grid->view)
                    self->sees[sector * self->ranks + rank] = true;
            }
}

/* Exact, since coordinates are small whole numbers, and one division rounds alike for all ties. */
static double squared_to_side(const double *a, const double *b, const int32_t *at)
{
    const double side[] = {b[0] - a[0], b[1] - a[1]};
    const double from_a[] = {at[0] - a[0], at[1] - a[1]};
    const double from_b[] = {at[0] - b[0], at[1] - b[1]};
    if (from_a[0] * side[0] + from_a[1] * side[1] > 0 &&
        from_b[0] * side[0] + from_b[1] * side[1] < 0)
        return pow(from_a[0] * side[1] - from_a[1] * side[0], 2) /
               (side[0] * side[0] + side[1] * side[1]);
    return MIN(from_a[0] * from_a[0] + from_a[1] * from_a[1],
               from_b[0] * from_b[0] + from_b[1] * from_b[1]);
}

/* -1 if the polygon holds `spot`, or one a hair to its right and above. */
static double squared_to_shape(const crowdcut_graph *graph, int sector, const int32_t *at,
                               const double *spot)
{
    double nearest = INFINITY;
    double angle = 0;
    const double x = spot[0] + 1e-5;
    const double y = spot[1] + 1e-9;
    for (int p = graph->first_path[sector]; p < graph->first_path[sector + 1]; p++)
        for (int i = graph->first_point[p]; i < graph->first_point[p + 1]; i++) {
            const int last = graph->areas ? graph->first_point[p] : i;
            const int j = i + 1 < graph->first_point[p + 1] ? i + 1 : last;
            const double a[] = {graph->x[i], graph->y[i]};
            const double b[] = {graph->x[j], graph->y[j]};
            nearest = MIN(nearest, squared_to_side(a, b, at));
            if (graph->areas)
                angle += atan2((a[0] - x) * (b[1] - y) - (a[1] - y) * (b[0] - x),
                               (a[0] - x) * (b[0] - x) + (a[1] - y) * (b[1] - y));
        }
    return fabs(angle) > 1 ? -1 : nearest;
}

/* One outside the graph's bounds is first moved just inside them. */
static int home_in_graph(const grid *grid, const int32_t *at)
{
    const crowdcut_graph *graph = grid->sectors.graph;
    const crowdcut_box *box = &grid->sectors.box;
    const double spot[] = {CLAMP(at[0], box->low[0], box->high[0] - 1e-3),
                           CLAMP(at[1], box->low[1], box->high[1] - 1e-3)};
    int home = 0;
    double nearest = INFINITY;
    for (int s = 0; s < graph->count; s++) {
        const double distance = squared_to_shape(graph, s, at, spot);
        home = distance < nearest ? s : home;
        nearest = MIN(nearest, distance);
    }
    return home;
}

static void look_at_graph(recount *self, const int32_t *at, int rank)
{
    const grid *grid = self->grid;
    for (int s = 0; s < grid->sectors.count; s++)
        if (MAX(0, squared_to_shape(grid->sectors.graph, s, at, (double[]){at[0], at[1]})) <
            grid->view * grid->view)
            self->sees[s * self->ranks + rank] = true;
}

static void hear(recount *self, int receiver, int sender, rank_counts *counts)
{
    counts[receiver].messages +=
        receiver != sender && !self->hears[receiver * self->ranks + sender];
    self->hears[receiver * self->ranks + sender] = true;
}

/* Gives how many subscriptions to it began. */
static int count_sector(recount *self, int sector, const int *sector_owner, rank_counts *counts)
{
    int began = 0;
    for (int r = 0; r < self->ranks; r++) {
        const int pair = sector * self->ranks + r;
        const bool before = self->subscribed[pair];
        self->subscribed[pair] = false;
        if (!self->sees[pair] && self->subscribed_until[pair] < self->tick)
            continue;
        int foreign = 0;
        for (int other = 0; other < self->ranks; other++) {
            const int agents = other == r ? 0 : self->here[sector * self->ranks + other];
            foreign += agents;
            if (agents > 0)
                hear(self, r, other, counts);
        }
        self->subscribed[pair] = sector_owner ? sector_owner[sector] != r : foreign > 0;
        if (self->subscribed[pair] && self->sees[pair])
            self->subscribed_until[pair] = self->tick + self->linger_ticks;
        counts[r].halo += foreign;
        counts[r].subscribed += self->subscribed[pair];
        began += self->subscribed[pair] && !before;
    }
    return began;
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

static void begin_frame(recount *self, const frame *frame, rank_counts *counts)
{
    const size_t ranks = (size_t)self->ranks;
    self->tick += frame->ticks;
    memset(self->hears, 0, ranks * ranks * sizeof *self->hears);
    memset(counts, 0, ranks * sizeof *counts);
    g_array_set_size(self->ranks_now, (guint)frame->count);
}

recount_events recount_frame(recount *self, const frame *frame, const int *sector_owner,
                             const int *agent_rank, rank_counts *counts)
{
    const size_t pairs = (size_t)self->grid->sectors.count * (size_t)self->ranks;
    begin_frame(self, frame, counts);
    memset(self->here, 0, pairs * sizeof *self->here);
    memset(self->sees, 0, pairs * sizeof *self->sees);
    for (size_t i = 0; i < frame->count; i++) {
        const coordinates at = frame_coordinates(frame, i);
        const bool is_graph = self->grid->sectors.graph != NULL;
        const int home = frame->sector && frame->sector[i] != CROWDCUT_NONE
                             ? frame->sector[i]
                             : (is_graph ? home_in_graph : home_sector)(self->grid, at.along);
        const int rank = sector_owner ? sector_owner[home] : agent_rank[i];
        g_array_index(self->ranks_now, int, i) = rank;
        counts[rank].load += frame_weight(frame, i);
        self->here[home * self->ranks + rank]++;
        self->sees[home * self->ranks + rank] = true;
        (is_graph ? look_at_graph : look_around)(self, at.along, rank);
    }
    int64_t began = 0;
    for (int s = 0; s < self->grid->sectors.count; s++)
        began += count_sector(self, s, sector_owner, counts);
    return (recount_events){count_migrations(self, frame), frame->index > 0 ? began : 0};
}

/* How many images of the position lie in the box grown by `margin`. */
static int images_within(const grid *grid, const int32_t *at, const crowdcut_box *box,
                         double margin)
{
    const crowdcut_box *world = &grid->sectors.box;
    int images = 1;
    for (int a = 0; a < grid->sectors.dimensions; a++) {
        const double low = box->low[a] - margin;
        const double high = box->high[a] + margin;
        const double period = world->high[a] - world->low[a];
        if (grid->axis[a].periodic)
            images *= (int)(ceil((high - at[a]) / period) - ceil((low - at[a]) / period));
        else
            images *= (at[a] >= low || box->low[a] == world->low[a]) &&
                      (at[a] < high || box->high[a] == world->high[a]);
    }
    return images;
}

recount_events recount_boxes(recount *self, const frame *frame, const crowdcut_box *boxes,
                             rank_counts *counts)
{
    begin_frame(self, frame, counts);
    for (size_t i = 0; i < frame->count; i++) {
        const coordinates at = frame_coordinates(frame, i);
        int own = 0;
        while (!images_within(self->grid, at.along, &boxes[own], 0))
            own++;
        g_array_index(self->ranks_now, int, i) = own;
        counts[own].load += frame_weight(frame, i);
        for (int r = 0; r < self->ranks; r++) {
            const int ghosts =
                images_within(self->grid, at.along, &boxes[r], self->grid->view) - (r == own);
            counts[r].halo += ghosts;
            if (ghosts > 0)
                hear(self, r, own, counts);
        }
    }
    return (recount_events){.migrations = count_migrations(self, frame)};
}

static int count_images(const grid *grid, const double *apart, int axis, double room)
{
    if (axis == CROWDCUT_MAX_AXES || room <= 0)
        return room > 0;
    if (!grid->axis[axis].periodic)
        return count_images(grid, apart, axis + 1, room - apart[axis] * apart[axis]);
    const double period = round(grid->axis[axis].size * grid->axis[axis].cells);
    int images = 0;
    for (int n = (int)floor((-grid->view - apart[axis]) / period);
         apart[axis] + n * period < grid->view; n++)
        images += count_images(grid, apart, axis + 1, room - pow(apart[axis] + n * period, 2));
    return images;
}

int recount_neighbours(const grid *grid, const frame *frame, size_t agent)
{
    const coordinates own = frame_coordinates(frame, agent);
    int within = 0;
    for (size_t i = 0; i < frame->count; i++) {
        const coordinates other = frame_coordinates(frame, i);
        const double apart[] = {other.along[0] - own.along[0], other.along[1] - own.along[1],
                                other.along[2] - own.along[2]};
        within += count_images(grid, apart, 0, grid->view * grid->view);
    }
    return MAX(within - 1, 0);
}
