/* A cell list without a table of cells: the agents and their periodic images are sorted by cells as
 * wide as the view, with x varying fastest. An agent's candidates then lie in one run for each of
 * the rows round it, and each run only moves forwards from one agent to the next. */
#include "metrics/scoring/neighbours.h"

#include <glib.h>
#include <math.h>

#include "partitioners/core/simd.h"
#include "partitioners/core/sort.h"

enum { CELL_BITS = 20, ROWS_ROUND = 9 };

typedef struct point {
    double along[CROWDCUT_MAX_AXES]; /* whole numbers, so that distances are exact */
} point;

/* The agents, and then their images within the view of the world. */
static GArray *list_points(const grid *grid, const frame *frame)
{
    GArray *points = g_array_sized_new(FALSE, FALSE, sizeof(point), (guint)frame->count);
    g_array_set_size(points, (guint)frame->count);
    for (size_t i = 0; i < frame->count; i++) {
        const coordinates at = frame_coordinates(frame, i);
        g_array_index(points, point, i) = (point){{at.along[0], at.along[1], at.along[2]}};
    }
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++) {
        const grid_axis *axis = &grid->axis[a];
        const double period = round(axis->size * axis->cells);
        const double reach = period / 2 + grid->view + 1;
        for (guint i = 0, count = points->len; axis->periodic && i < count; i++) {
            double *along = &g_array_index(points, point, i).along[a];
            *along -= floor((*along - axis->start) / period) * period;
            const point original = g_array_index(points, point, i);
            for (int sign = -1; sign <= 1; sign += 2)
                for (point image = original;
                     fabs((image.along[a] += sign * period) - axis->start - period / 2) <= reach;)
                    g_array_append_val(points, image);
        }
    }
    return points;
}

/* A key has a cell's number on each axis, from 1, so that the cells round it have keys too. */
static sort_entry *sort_by_cell(const GArray *points, double view)
{
    const point *at = (const point *)(const void *)points->data;
    sort_entry *order = g_new0(sort_entry, 2 * (gsize)points->len);
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++) {
        double low = INFINITY;
        double high = -INFINITY;
        for (guint i = 0; i < points->len; i++) {
            low = MIN(low, at[i].along[a]);
            high = MAX(high, at[i].along[a]);
        }
        const double size = ceil(MAX(view, (high - low) / ((1 << CELL_BITS) - 4)));
        for (guint i = 0; i < points->len; i++)
            order[i] = (sort_entry){
                order[i].key | (uint64_t)((at[i].along[a] - low) / size + 1) << a * CELL_BITS, i};
    }
    radix_sort(order, order + points->len, points->len);
    return order;
}

VECTORISED static void count_sorted(const sort_entry *order, size_t points,
                                    const double *const *along, double view, size_t agents,
                                    int *count)
{
    size_t first[ROWS_ROUND] = {0};
    size_t end[ROWS_ROUND] = {0};
    for (size_t p = 0; p < points; p++) {
        if (order[p].index >= agents)
            continue;
        int64_t within = -1; /* it finds itself */
        for (int row = 0; row < ROWS_ROUND; row++) {
            const uint64_t middle = order[p].key + ((uint64_t)(row % 3 - 1) << CELL_BITS) +
                                    ((uint64_t)(row / 3 - 1) << 2 * CELL_BITS);
            while (first[row] < points && order[first[row]].key < middle - 1)
                first[row]++;
            while (end[row] < points && order[end[row]].key <= middle + 1)
                end[row]++;
            for (size_t q = first[row]; q < end[row]; q++) {
                const double dx = along[0][q] - along[0][p];
                const double dy = along[1][q] - along[1][p];
                const double dz = along[2][q] - along[2][p];
                within += dx * dx + dy * dy + dz * dz < view * view;
            }
        }
        count[order[p].index] = (int)MAX(within, 0);
    }
}

void neighbours_count(const grid *grid, const frame *frame, int *count)
{
    if (frame->count == 0)
        return;
    g_autoptr(GArray) points = list_points(grid, frame);
    g_autofree sort_entry *order = sort_by_cell(points, MAX(grid->view, 1));
    const size_t total = points->len;
    g_autofree double *columns = g_new(double, CROWDCUT_MAX_AXES *total);
    for (size_t p = 0; p < total; p++)
        for (size_t a = 0; a < CROWDCUT_MAX_AXES; a++)
            columns[a * total + p] = g_array_index(points, point, order[p].index).along[a];
    const double *const along[] = {columns, columns + total, columns + 2 * total};
    count_sorted(order, total, along, grid->view, frame->count, count);
}
