#include "partitioners/geometry/grid.h"

#include <math.h>
#include <stdlib.h>

#include "partitioners/core/status.h"
#include "partitioners/geometry/graph.h"
#include "partitioners/geometry/sight.h"
#include "partitioners/geometry/tiles.h"

/* ---- Laying out the cells ---- */

static crowdcut_status check_world(const crowdcut_world *world, crowdcut_error *err)
{
    if (world->dimensions != 0 && world->dimensions != world_dimensions(world))
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM, "the world has %d dimensions; choose 2 or 3",
                             world->dimensions);
    const crowdcut_box box = world_box(world);
    for (int a = 0; a < world_dimensions(world); a++)
        if (!(box.high[a] > box.low[a] && isfinite(box.high[a] - box.low[a])))
            return crowdcut_fail(
                err, CROWDCUT_ERR_PARAM,
                "the world has no area, since %c runs from %g to %g; give %c0 < %c1", 'x' + a,
                box.low[a], box.high[a], 'x' + a, 'x' + a);
    if (!(world->sector_size > 0 && isfinite(world->sector_size)))
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "the sector size is %g; choose a positive one", world->sector_size);
    if (world->graph && !(world->view >= 0 && isfinite(world->view)))
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM, "the view is %g; choose 0 or more",
                             world->view);
    if (!world->graph && !(world->view >= 0 && world->view <= GRID_MAX_REACH * world->sector_size))
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "the view is %g; choose from 0 to %g (%d sectors), or larger sectors",
                             world->view, GRID_MAX_REACH * world->sector_size, GRID_MAX_REACH);
    return CROWDCUT_OK;
}

crowdcut_status crowdcut_world_measure_axes(const crowdcut_world *world,
                                            int cells[CROWDCUT_MAX_AXES], crowdcut_error *err)
{
    TRY(check_world(world, err));
    const crowdcut_box box = world_box(world);
    double total = 1;
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++) {
        const double exact = (box.high[a] - box.low[a]) / world->sector_size;
        const double whole =
            fmax(1, world_is_periodic(world, a) ? floor(exact + 1e-9) : ceil(exact - 1e-9));
        cells[a] = (int)fmin(whole, GRID_MAX_CELLS);
        total *= whole;
    }
    if (total > GRID_MAX_CELLS)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "the world has %.0f sectors of size %g, and the limit is %d; "
                             "choose larger sectors or a smaller world",
                             total, world->sector_size, GRID_MAX_CELLS);
    return CROWDCUT_OK;
}

crowdcut_status crowdcut_world_measure(const crowdcut_world *world, int *columns, int *rows,
                                       crowdcut_error *err)
{
    int cells[CROWDCUT_MAX_AXES];
    TRY(crowdcut_world_measure_axes(world, cells, err));
    *columns = cells[0];
    *rows = cells[1];
    return CROWDCUT_OK;
}

crowdcut_status grid_lay_out(const crowdcut_world *world, crowdcut_sectors *out,
                             crowdcut_error *err)
{
    const crowdcut_box box = world_box(world);
    *out =
        (crowdcut_sectors){.dimensions = world_dimensions(world), .view = world->view, .box = box};
    TRY(crowdcut_world_measure_axes(world, out->cells, err));
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++) {
        out->periodic[a] = world_is_periodic(world, a);
        out->corner[a] = box.low[a];
        out->size[a] =
            out->periodic[a] ? (box.high[a] - box.low[a]) / out->cells[a] : world->sector_size;
    }
    return CROWDCUT_OK;
}

/* ---- Sectors and their neighbours ---- */

grid_cell grid_cell_of(const grid *self, int sector)
{
    const div_t across = div(self->sectors.cell[sector], self->x.cells);
    return (grid_cell){{across.rem, across.quot % self->y.cells, across.quot / self->y.cells}};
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
    const grid_cell own = grid_cell_of(self, sector);
    int count = 0;
    for (int a = 0; a < self->sectors.dimensions; a++)
        for (int step = -1; step <= 1; step += 2) {
            grid_cell next = own;
            next.along[a] += step;
            const int other = grid_sector_of(self, next);
            if (other == CROWDCUT_NONE || other == sector)
                continue;
            const int lower = self->sectors.cell[step > 0 ? sector : other];
            if (cell_flags(world, lower) & CROWDCUT_CELL_OPEN_EAST << a)
                count = insert_neighbour(list, count, other);
        }
    return count;
}

static crowdcut_status number_sectors(grid *self, const crowdcut_world *world, crowdcut_error *err)
{
    crowdcut_sectors *sectors = &self->sectors;
    const int cells = sectors->columns * sectors->rows * sectors->layers;
    int *of_cell = ARENA_NEW(&self->memory, int, cells);
    if (!of_cell)
        return fail_memory(err);
    for (int c = 0; c < cells; c++)
        of_cell[c] = cell_flags(world, c) & CROWDCUT_CELL_GROUND ? sectors->count++ : CROWDCUT_NONE;
    if (sectors->count == 0)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "the world has no walkable ground; check its box and its geometry");

    int *cell = ARENA_NEW(&self->memory, int, sectors->count);
    double *centre[CROWDCUT_MAX_AXES] = {0};
    for (int a = 0; a < sectors->dimensions; a++)
        sectors->centre[a] = centre[a] = ARENA_NEW(&self->memory, double, sectors->count);
    int *start = ARENA_NEW(&self->memory, int, sectors->count + 1);
    int *neighbour = ARENA_NEW(&self->memory, int, 2 * sectors->dimensions * sectors->count);
    if (self->memory.failed)
        return fail_memory(err);
    for (int c = 0; c < cells; c++)
        if (of_cell[c] != CROWDCUT_NONE)
            cell[of_cell[c]] = c;
    sectors->of_cell = of_cell;
    sectors->cell = cell;
    sectors->neighbours = (crowdcut_rows){.start = start, .sector = neighbour};
    for (int s = 0; s < sectors->count; s++) {
        const grid_cell place = grid_cell_of(self, s);
        for (int a = 0; a < sectors->dimensions; a++)
            centre[a][s] = sectors->corner[a] + (place.along[a] + 0.5) * sectors->size[a];
        start[s + 1] = start[s] + list_neighbours(self, world, s, neighbour + start[s]);
    }
    return CROWDCUT_OK;
}

/* ---- The nearest sector ---- */

typedef struct search {
    double from[CROWDCUT_MAX_AXES];
    const int *candidates; /* with these, distances are to centres */
    int best;
    double best_gap; /* squared */
} search;

/* The cell round a position, or the last before it leaves the grid. It is not wrapped. */
static grid_cell nearest_cell(const grid *self, const double *position)
{
    const double limit = 1 << 30;
    grid_cell found = {0};
    for (int a = 0; a < self->sectors.dimensions; a++) {
        const grid_axis *axis = &self->axis[a];
        const double cell = floor((position[a] - axis->start) / axis->size);
        found.along[a] = (int)(axis->periodic ? fmax(-limit, fmin(cell, limit))
                                              : fmax(0, fmin(cell, axis->cells - 1)));
    }
    return found;
}

static void try_cell(const grid *self, search *found, grid_cell cell)
{
    const int sector = grid_sector_of(self, cell);
    if (sector == CROWDCUT_NONE ||
        (found->candidates && found->candidates[sector] == CROWDCUT_NONE))
        return;
    double gap = 0;
    for (int a = 0; a < self->sectors.dimensions; a++) {
        const grid_axis *axis = &self->axis[a];
        double along = fabs(found->from[a] - axis->start - (cell.along[a] + 0.5) * axis->size);
        along = found->candidates ? along : fmax(0, along - axis->size / 2);
        gap += along * along;
    }
    if (gap < found->best_gap || (gap == found->best_gap && sector < found->best)) {
        found->best = sector;
        found->best_gap = gap;
    }
}

/* Goes through ever larger shells of cells, until none can be nearer. */
static int search_shells(const grid *self, search found)
{
    const grid_cell middle = nearest_cell(self, found.from);
    double least_size = INFINITY;
    int shells = 0;
    for (int a = 0; a < self->sectors.dimensions; a++) {
        least_size = fmin(least_size, self->axis[a].size);
        shells = self->axis[a].cells > shells ? self->axis[a].cells : shells;
    }
    found.best = CROWDCUT_NONE;
    found.best_gap = INFINITY;
    for (int shell = 0; shell < shells; shell++) {
        if (shell > 0 && pow((shell - 1) * least_size, 2) > found.best_gap)
            break;
        const int rows = shell < self->y.cells ? shell : self->y.cells;
        const int layers = shell < self->z.cells ? shell : self->z.cells - 1;
        for (int dz = -layers; dz <= layers; dz++)
            for (int dy = -rows; dy <= rows; dy++) {
                const int step = abs(dy) == shell || abs(dz) == shell ? 1 : 2 * shell;
                for (int dx = -shell; dx <= shell; dx += step)
                    try_cell(self, &found,
                             (grid_cell){{middle.along[0] + dx, middle.along[1] + dy,
                                          middle.along[2] + dz}});
            }
    }
    return found.best;
}

static int locate(const grid *self, coordinates position)
{
    const search found = {.from = {position.along[0], position.along[1], position.along[2]}};
    const int sector = grid_sector_of(self, nearest_cell(self, found.from));
    return sector != CROWDCUT_NONE ? sector : search_shells(self, found);
}

static int nearest(const grid *self, int sector, const int *candidates)
{
    const grid_cell cell = grid_cell_of(self, sector);
    search found = {.candidates = candidates};
    for (int a = 0; a < self->sectors.dimensions; a++)
        found.from[a] = self->axis[a].start + (cell.along[a] + 0.5) * self->axis[a].size;
    return search_shells(self, found);
}

static const sector_geometry cell_geometry = {locate, sight_see_cells, nearest};

/* ---- In the frames' coordinates ---- */

double grid_coordinate(const grid *self, int axis, double length)
{
    return scale_coordinate(self->scale, axis, length);
}

static crowdcut_status set_up(grid *self, const crowdcut_world *world, crowdcut_error *err)
{
    const crowdcut_sectors *cells = &self->sectors;
    TRY(grid_lay_out(world, &self->sectors, err));
    const double per_unit = self->scale.per_unit;
    const double least = fmax(2 / per_unit, world->view / GRID_MAX_REACH);
    self->view = scale_snap(world->view * per_unit);
    self->z = (grid_axis){.size = 1, .cells = 1};
    for (int a = 0; a < cells->dimensions; a++) {
        if (!world->graph && cells->size[a] < least * (1 - 1e-9))
            return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                                 "sectors of %g along %c are too small for this source and view; "
                                 "they need sides of %g or more",
                                 cells->size[a], 'x' + a, least);
        const double size = scale_snap(cells->size[a] * per_unit);
        self->axis[a] = (grid_axis){.start = grid_coordinate(self, a, cells->corner[a]),
                                    .size = size,
                                    .cells = cells->cells[a],
                                    .reach = world->graph ? 0 : (int)ceil(self->view / size),
                                    .periodic = cells->periodic[a]};
    }
    self->geometry = &cell_geometry;
    return world->graph ? graph_adopt(self, world->graph, err) : number_sectors(self, world, err);
}

crowdcut_status grid_create(const crowdcut_world *world, scale scale, grid **out,
                            crowdcut_error *err)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return fail_memory(err);
    (*out)->scale = scale;
    const crowdcut_status status = set_up(*out, world, err);
    if (status != CROWDCUT_OK) {
        grid_destroy(*out);
        *out = NULL;
    }
    return status;
}

void grid_destroy(grid *self)
{
    if (!self)
        return;
    tiles_destroy(self->tiles);
    arena_release(&self->memory);
    free(self);
}
