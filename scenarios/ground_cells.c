/* Finds the cells with ground, and the edges that can be crossed, by sweeping along each grid line.
 * The ground just before a line is kept apart from that just after it, so a wall may lie on it. */
#include <glib.h>
#include <math.h>

#include "partitioners/core/status.h"
#include "partitioners/geometry/grid.h"
#include "scenarios/ground.h"

enum { BEFORE, AFTER };
static const double HAIR = 1e-6; /* of a cell: far above rounding errors, far below a door */

typedef struct axis {
    double start, size;
    int cells, stride;
    bool periodic;
    uint8_t open_flag;
} axis;

/* A wall that meets a grid line from one side. */
typedef struct crossing {
    int line, side;
    double along;
    int winding; /* the walls so far add up to nonzero exactly on ground */
} crossing;

static double in_cells(const axis *self, double coordinate)
{
    const double cells = (coordinate - self->start) / self->size;
    return fabs(cells - round(cells)) < HAIR ? round(cells) : cells;
}

static int compare_crossings(const void *first, const void *second)
{
    const crossing *a = first;
    const crossing *b = second;
    return a->line != b->line ? a->line - b->line : (a->along > b->along) - (a->along < b->along);
}

/* The wall runs from (u0, v0) to (u1, v1), in cells, and the lines are those of whole u. */
static void add_crossings(const axis *across, double u0, double v0, double u1, double v1,
                          GArray *crossings)
{
    const double low = fmin(u0, u1);
    const double high = fmax(u0, u1);
    if (low == high || high < 0 || low > across->cells)
        return;
    const int last = (int)fmin(high, across->cells);
    for (int line = (int)ceil(fmax(low, 0)); line <= last; line++) {
        crossing meeting = {line, BEFORE, v0 + (v1 - v0) * ((line - u0) / (u1 - u0)),
                            u1 > u0 ? 1 : -1};
        if (line > low && line > 0)
            g_array_append_val(crossings, meeting);
        meeting.side = AFTER;
        meeting.line = across->periodic && line == 0 ? across->cells : line;
        if (line < high && line < across->cells)
            g_array_append_val(crossings, meeting);
    }
}

static void sweep(GArray *crossings, const axis *across, const axis *along, uint8_t *cells)
{
    g_array_sort(crossings, compare_crossings);
    int winding[2] = {0, 0};
    for (guint i = 0; i + 1 < crossings->len; i++) {
        const crossing *here = &g_array_index(crossings, crossing, i);
        winding[here->side] += here->winding;
        const double from = fmax(here->along, 0) + HAIR;
        const double to = fmin(here[1].along, along->cells) - HAIR;
        if (from >= to || !(winding[BEFORE] || winding[AFTER]))
            continue;
        for (int cell = (int)from; cell < to; cell++) {
            uint8_t *strip = cells + cell * along->stride;
            if (winding[BEFORE])
                strip[(here->line - 1) * across->stride] |=
                    (uint8_t)(CROWDCUT_CELL_GROUND | (winding[AFTER] ? across->open_flag : 0));
            if (winding[AFTER])
                strip[here->line % across->cells * across->stride] |= CROWDCUT_CELL_GROUND;
        }
    }
}

static bool strictly_inside(const axis *self, double position)
{
    return position > 0 && position < self->cells && position != floor(position);
}

crowdcut_status ground_cells(const ground *self, const crowdcut_world *world, uint8_t **cells,
                             crowdcut_error *err)
{
    *cells = NULL;
    crowdcut_sectors lattice;
    TRY(grid_lay_out(world, &lattice, err));
    const int columns = lattice.columns;
    const axis x = {world->x0, lattice.width,     columns,
                    1,         world->periodic_x, CROWDCUT_CELL_OPEN_EAST};
    const axis y = {world->y0, lattice.height,    lattice.rows,
                    columns,   world->periodic_y, CROWDCUT_CELL_OPEN_NORTH};
    *cells = g_new0(uint8_t, (size_t)columns * (size_t)lattice.rows);

    g_autoptr(GArray) upright = g_array_new(FALSE, FALSE, sizeof(crossing));
    g_autoptr(GArray) level = g_array_new(FALSE, FALSE, sizeof(crossing));
    size_t count = 0;
    const wall *walls = ground_walls(self, &count);
    for (size_t i = 0; i < count; i++) {
        const wall w = {in_cells(&x, walls[i].x0), in_cells(&y, walls[i].y0),
                        in_cells(&x, walls[i].x1), in_cells(&y, walls[i].y1)};
        add_crossings(&x, w.x0, w.y0, w.x1, w.y1, upright);
        add_crossings(&y, w.y0, w.x0, w.y1, w.x1, level);
        /* An island within one cell meets no grid line. */
        const double middle_x = (w.x0 + w.x1) / 2;
        const double middle_y = (w.y0 + w.y1) / 2;
        if (strictly_inside(&x, middle_x) && strictly_inside(&y, middle_y))
            (*cells)[(int)middle_y * columns + (int)middle_x] |= CROWDCUT_CELL_GROUND;
    }
    sweep(upright, &x, &y, *cells);
    sweep(level, &y, &x, *cells);
    return CROWDCUT_OK;
}
