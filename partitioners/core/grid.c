#include "partitioners/core/grid.h"

#include <math.h>
#include <stdlib.h>

#include "partitioners/core/status.h"

/* Undoes the rounding error of a decimal length, so that whole numbers compare exactly. */
static double snap(double value)
{
    const double whole = round(value);
    return fabs(value - whole) <= 1e-4 ? whole : value;
}

static double cells_along(double length, double size, bool periodic)
{
    const double cells = length / size;
    return fmax(1, periodic ? floor(cells + 1e-9) : ceil(cells - 1e-9));
}

crowdcut_status crowdcut_world_measure(const crowdcut_world *world, int *columns, int *rows,
                                       crowdcut_error *err)
{
    const double width = world->x1 - world->x0;
    const double height = world->y1 - world->y0;
    if (!(width > 0 && height > 0 && isfinite(width) && isfinite(height)))
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "the world %g,%g,%g,%g has no area; give x0 < x1 and y0 < y1",
                             world->x0, world->y0, world->x1, world->y1);
    if (!(world->sector_size > 0 && isfinite(world->sector_size)))
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "the sector size is %g; choose a positive one", world->sector_size);
    if (!(world->view >= 0 && world->view <= GRID_MAX_REACH * world->sector_size))
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "the view is %g; choose from 0 to %g (%d sectors), or larger sectors",
                             world->view, GRID_MAX_REACH * world->sector_size, GRID_MAX_REACH);
    const double across = cells_along(width, world->sector_size, world->periodic_x);
    const double up = cells_along(height, world->sector_size, world->periodic_y);
    if (across * up > GRID_MAX_CELLS)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "a world of %g x %g has %.0f sectors of size %g, and the limit is %d; "
                             "choose larger sectors or a smaller world",
                             width, height, across * up, world->sector_size, GRID_MAX_CELLS);
    *columns = (int)across;
    *rows = (int)up;
    return CROWDCUT_OK;
}

crowdcut_status grid_lay_out(const crowdcut_world *world, crowdcut_sectors *out,
                             crowdcut_error *err)
{
    *out = (crowdcut_sectors){.x0 = world->x0,
                              .y0 = world->y0,
                              .view = world->view,
                              .periodic_x = world->periodic_x,
                              .periodic_y = world->periodic_y};
    TRY(crowdcut_world_measure(world, &out->columns, &out->rows, err));
    out->width = world->periodic_x ? (world->x1 - world->x0) / out->columns : world->sector_size;
    out->height = world->periodic_y ? (world->y1 - world->y0) / out->rows : world->sector_size;
    return CROWDCUT_OK;
}

static int wrap(const grid_axis *axis, int cell)
{
    if (cell >= 0 && cell < axis->cells)
        return cell;
    return axis->periodic ? (cell % axis->cells + axis->cells) % axis->cells : CROWDCUT_NONE;
}

int grid_sector_in(const grid *self, int column, int row)
{
    column = wrap(&self->x, column);
    row = wrap(&self->y, row);
    return column < 0 || row < 0 ? CROWDCUT_NONE
                                 : self->sectors.of_cell[row * self->x.cells + column];
}

static uint8_t cell_flags(const crowdcut_world *world, int cell)
{
    return world->cells ? world->cells[cell] : UINT8_MAX;
}

/* Keeps the list ascending and distinct: a narrow periodic world meets a neighbour twice. */
static int insert_neighbour(int *list, int count, int sector)
{
    for (int i = 0; i < count; i++)
        if (list[i] == sector)
            return count;
    int at = count;
    for (; at > 0 && list[at - 1] > sector; at--)
        list[at] = list[at - 1];
    list[at] = sector;
    return count + 1;
}

static int list_neighbours(const grid *self, const crowdcut_world *world, int sector, int *list)
{
    static const struct {
        int dx, dy;
        uint8_t flag;
    } sides[] = {{0, -1, CROWDCUT_CELL_OPEN_NORTH},
                 {-1, 0, CROWDCUT_CELL_OPEN_EAST},
                 {1, 0, CROWDCUT_CELL_OPEN_EAST},
                 {0, 1, CROWDCUT_CELL_OPEN_NORTH}};
    const int cell = self->sectors.cell[sector];
    int count = 0;
    for (size_t i = 0; i < sizeof sides / sizeof *sides; i++) {
        const int other = grid_sector_in(self, cell % self->x.cells + sides[i].dx,
                                         cell / self->x.cells + sides[i].dy);
        if (other == CROWDCUT_NONE || other == sector)
            continue;
        const int flagged = sides[i].dx + sides[i].dy > 0 ? cell : self->sectors.cell[other];
        if (cell_flags(world, flagged) & sides[i].flag)
            count = insert_neighbour(list, count, other);
    }
    return count;
}

static crowdcut_status number_sectors(grid *self, const crowdcut_world *world, crowdcut_error *err)
{
    crowdcut_sectors *sectors = &self->sectors;
    const int cells = sectors->columns * sectors->rows;
    int *of_cell = ARENA_NEW(&self->memory, int, cells);
    if (!of_cell)
        return fail_memory(err);
    for (int c = 0; c < cells; c++)
        of_cell[c] = cell_flags(world, c) & CROWDCUT_CELL_GROUND ? sectors->count++ : CROWDCUT_NONE;
    if (sectors->count == 0)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "the world has no walkable ground; check its box and its geometry");

    int *cell = ARENA_NEW(&self->memory, int, sectors->count);
    double *x = ARENA_NEW(&self->memory, double, sectors->count);
    double *y = ARENA_NEW(&self->memory, double, sectors->count);
    int *start = ARENA_NEW(&self->memory, int, sectors->count + 1);
    int *neighbour = ARENA_NEW(&self->memory, int, 4 * sectors->count);
    if (self->memory.failed)
        return fail_memory(err);
    for (int c = 0; c < cells; c++)
        if (of_cell[c] != CROWDCUT_NONE) {
            const div_t place = div(c, sectors->columns);
            cell[of_cell[c]] = c;
            x[of_cell[c]] = sectors->x0 + (place.rem + 0.5) * sectors->width;
            y[of_cell[c]] = sectors->y0 + (place.quot + 0.5) * sectors->height;
        }
    sectors->of_cell = of_cell;
    sectors->cell = cell;
    sectors->x = x;
    sectors->y = y;
    sectors->neighbours = (crowdcut_rows){.start = start, .sector = neighbour};
    for (int s = 0; s < sectors->count; s++)
        start[s + 1] = start[s] + list_neighbours(self, world, s, neighbour + start[s]);
    return CROWDCUT_OK;
}

static grid_axis make_axis(double start, double size, double view, int cells, bool periodic)
{
    size = snap(size);
    return (grid_axis){snap(start), size, cells, (int)ceil(view / size), periodic};
}

crowdcut_status grid_create(const crowdcut_world *world, scale scale, grid **out,
                            crowdcut_error *err)
{
    *out = NULL;
    crowdcut_sectors layout;
    TRY(grid_lay_out(world, &layout, err));
    const double least = fmax(2 / scale.per_unit, world->view / GRID_MAX_REACH);
    if (fmin(layout.width, layout.height) < least * (1 - 1e-9))
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "sectors of %g x %g are too small for this source and view; they "
                             "need sides of %g or more",
                             layout.width, layout.height, least);

    grid *self = calloc(1, sizeof *self);
    if (!self)
        return fail_memory(err);
    self->scale = scale;
    self->view = snap(world->view * scale.per_unit);
    self->x =
        make_axis((world->x0 - scale.origin_x) * scale.per_unit, layout.width * scale.per_unit,
                  self->view, layout.columns, world->periodic_x);
    self->y = make_axis((world->y0 - scale.origin_y) * scale.per_unit,
                        layout.height * scale.per_unit, self->view, layout.rows, world->periodic_y);
    self->sectors = layout;
    const crowdcut_status status = number_sectors(self, world, err);
    if (status == CROWDCUT_OK)
        *out = self;
    else
        grid_destroy(self);
    return status;
}

void grid_destroy(grid *self)
{
    if (self)
        arena_release(&self->memory);
    free(self);
}

/* The cell round a coordinate, or the last before it leaves the grid. It is not wrapped. */
static int nearest_cell(const grid_axis *axis, double coordinate)
{
    const double cell = floor((coordinate - axis->start) / axis->size);
    const double limit = 1 << 30;
    return (int)(axis->periodic ? fmax(-limit, fmin(cell, limit))
                                : fmax(0, fmin(cell, axis->cells - 1)));
}

static double squared_gap(const grid_axis *axis, double coordinate, int cell, bool to_centre)
{
    const double from_centre = fabs(coordinate - axis->start - (cell + 0.5) * axis->size);
    const double gap = to_centre ? from_centre : fmax(0, from_centre - axis->size / 2);
    return gap * gap;
}

int grid_nearest(const grid *self, double x, double y, const int *candidates)
{
    const bool to_centre = candidates != NULL;
    const int column = nearest_cell(&self->x, x);
    const int row = nearest_cell(&self->y, y);
    int best = CROWDCUT_NONE;
    double best_gap = INFINITY;
    for (int ring = 0; ring < self->x.cells || ring < self->y.cells; ring++) {
        const double ring_gap = (ring - 1) * fmin(self->x.size, self->y.size);
        if (ring > 0 && ring_gap * ring_gap > best_gap)
            break;
        const int rows = ring < self->y.cells ? ring : self->y.cells;
        for (int dy = -rows; dy <= rows; dy++)
            for (int dx = -ring; dx <= ring; dx += abs(dy) == ring ? 1 : 2 * ring) {
                const int sector = grid_sector_in(self, column + dx, row + dy);
                if (sector == CROWDCUT_NONE || (candidates && candidates[sector] == CROWDCUT_NONE))
                    continue;
                const double gap = squared_gap(&self->x, x, column + dx, to_centre) +
                                   squared_gap(&self->y, y, row + dy, to_centre);
                if (gap < best_gap || (gap == best_gap && sector < best)) {
                    best = sector;
                    best_gap = gap;
                }
            }
    }
    return best;
}

int grid_sector_at(const grid *self, int32_t x, int32_t y)
{
    const int sector = grid_sector_in(self, nearest_cell(&self->x, x), nearest_cell(&self->y, y));
    return sector != CROWDCUT_NONE ? sector : grid_nearest(self, x, y, NULL);
}

grid grid_without_sight(const grid *self)
{
    grid blind = *self;
    blind.memory = (arena){0};
    blind.view = 0;
    blind.x.reach = blind.y.reach = 0;
    return blind;
}
