#include "partitioners/geometry/graph.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "partitioners/core/status.h"
#include "partitioners/geometry/shapes.h"
#include "partitioners/geometry/tiles.h"

/* The cells that cover a graph only give algorithms a length, so few will do. */
enum { MOST_CELLS_ACROSS = 2048 };

/* ---- Checks ---- */

static crowdcut_status check_starts(const int *start, int count, int least, const char *name,
                                    crowdcut_error *err)
{
    if (start[0] != 0)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "the graph's %s[0] is %d; start it at 0",
                             name, start[0]);
    for (int i = 0; i < count; i++)
        if (start[i + 1] < start[i] + least || start[i + 1] > GRAPH_MAX_POINTS)
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "the graph's %s goes from %d to %d at entry %d; it must rise by "
                                 "%d or more each time, up to %d",
                                 name, start[i], start[i + 1], i + 1, least, GRAPH_MAX_POINTS);
    return CROWDCUT_OK;
}

static int compare_ints(const void *a, const void *b)
{
    return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

static crowdcut_status check_neighbours(const crowdcut_rows *rows, int count, crowdcut_error *err)
{
    for (int s = 0; s < count; s++)
        for (int e = rows->start[s]; e < rows->start[s + 1]; e++) {
            const int other = rows->sector[e];
            if (other < 0 || other >= count || other == s ||
                (e > rows->start[s] && other <= rows->sector[e - 1]))
                return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                     "sector %d lists the neighbour %d; list other sectors from 0 "
                                     "to %d, once each and in ascending order",
                                     s, other, count - 1);
        }
    for (int s = 0; s < count; s++)
        for (int e = rows->start[s]; e < rows->start[s + 1]; e++) {
            const int *range = rows->start + rows->sector[e];
            if (!bsearch(&s, rows->sector + range[0], (size_t)(range[1] - range[0]), sizeof s,
                         compare_ints))
                return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                     "sector %d lists the neighbour %d, which does not list it; "
                                     "list each pair from both sides",
                                     s, rows->sector[e]);
        }
    return CROWDCUT_OK;
}

crowdcut_status graph_check(const crowdcut_graph *graph, crowdcut_error *err)
{
    const int count = graph->count;
    if (count < 1 || count > GRAPH_MAX_SECTORS)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "the graph has %d sectors; give 1 to %d",
                             count, GRAPH_MAX_SECTORS);
    if (!graph->first_path || !graph->first_point || !graph->x || !graph->y ||
        !graph->neighbours.start || (graph->neighbours.start[count] && !graph->neighbours.sector))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "the graph needs first_path, first_point, x, y and neighbours");
    TRY(check_starts(graph->first_path, count, 1, "first_path", err));
    const int paths = graph->first_path[count];
    TRY(check_starts(graph->first_point, paths, graph->areas ? 3 : 1, "first_point", err));
    TRY(check_starts(graph->neighbours.start, count, 0, "neighbours.start", err));
    for (int i = 0; i < graph->first_point[paths]; i++)
        if (!(fabs(graph->x[i]) < 1e15 && fabs(graph->y[i]) < 1e15))
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "the graph's point %d is %g, %g; give numbers below 1e15", i,
                                 graph->x[i], graph->y[i]);
    for (int s = 0; graph->name && s < count; s++)
        if (!graph->name[s])
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "sector %d has no name; name all sectors, or none", s);
    return check_neighbours(&graph->neighbours, count, err);
}

/* ---- The world round a graph ---- */

/* Of the sectors from `first` up to `end`. */
static rectangle bounds_of(const crowdcut_graph *graph, int first, int end)
{
    rectangle box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (int i = graph->first_point[graph->first_path[first]];
         i < graph->first_point[graph->first_path[end]]; i++) {
        const double point[] = {graph->x[i], graph->y[i]};
        for (int a = 0; a < 2; a++) {
            box.low[a] = point[a] < box.low[a] ? point[a] : box.low[a];
            box.high[a] = point[a] > box.high[a] ? point[a] : box.high[a];
        }
    }
    return box;
}

static double longer_side(rectangle box)
{
    return fmax(box.high[0] - box.low[0], box.high[1] - box.low[1]);
}

static int compare_reals(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Of a sample, to four digits. */
static double median_size(const crowdcut_graph *graph, double least)
{
    enum { SAMPLE = 1001 };
    double sizes[SAMPLE];
    const int count = graph->count < SAMPLE ? graph->count : SAMPLE;
    for (int i = 0; i < count; i++) {
        const int sector = (int)((int64_t)i * graph->count / count);
        sizes[i] = longer_side(bounds_of(graph, sector, sector + 1));
    }
    qsort(sizes, (size_t)count, sizeof *sizes, compare_reals);
    const double size = fmax(sizes[count / 2], least);
    const double power = pow(10, fmax(0, 3 - floor(log10(size))));
    return round(size * power) / power;
}

crowdcut_status graph_complete_world(crowdcut_world *world, crowdcut_error *err)
{
    if (!world->graph)
        return CROWDCUT_OK;
    TRY(graph_check(world->graph, err));
    if (world->x0 == world->x1 && world->y0 == world->y1) {
        const rectangle all = bounds_of(world->graph, 0, world->graph->count);
        /* A single straight road has no width. */
        const double least = longer_side(all) > 0 ? longer_side(all) / MOST_CELLS_ACROSS : 1;
        world->x0 = all.low[0];
        world->y0 = all.low[1];
        world->x1 = fmax(all.high[0], all.low[0] + least);
        world->y1 = fmax(all.high[1], all.low[1] + least);
    }
    if (world->sector_size == 0)
        world->sector_size = median_size(
            world->graph, fmax(world->x1 - world->x0, world->y1 - world->y0) / MOST_CELLS_ACROSS);
    return CROWDCUT_OK;
}

/* ---- The geometry ---- */

static int locate(const grid *self, coordinates position)
{
    return shapes_locate(self->shapes, position.along[0], position.along[1]);
}

static int see(const grid *self, coordinates position, int own, int *sectors)
{
    sectors[0] = own;
    return 1 + shapes_list_near(self->shapes, position.along[0], position.along[1],
                                grid_view_squared(self), own, sectors + 1);
}

static int nearest(const grid *self, int sector, const int *candidates)
{
    return shapes_nearest_centre(self->shapes, sector, candidates);
}

static const sector_geometry graph_geometry = {locate, see, nearest};

static void *copy(arena *memory, const void *from, size_t count, size_t size)
{
    void *to = arena_array(memory, count, size);
    return to && count > 0 ? memcpy(to, from, count * size) : to;
}

#define COPY(memory, array, count) copy(memory, array, (size_t)(count), sizeof *(array))

static const char *const *copy_names(arena *memory, const crowdcut_graph *graph)
{
    size_t size = 0;
    for (int s = 0; s < graph->count; s++)
        size += strlen(graph->name[s]) + 1;
    const char **names = ARENA_NEW(memory, const char *, graph->count);
    char *text = ARENA_NEW(memory, char, size);
    for (int s = 0; s < graph->count && !memory->failed; s++) {
        names[s] = text;
        text = stpcpy(text, graph->name[s]) + 1;
    }
    return names;
}

crowdcut_status graph_adopt(grid *self, const crowdcut_graph *graph, crowdcut_error *err)
{
    crowdcut_sectors *sectors = &self->sectors;
    if (sectors->dimensions == 3 || sectors->periodic_x || sectors->periodic_y)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "roads and polygons lie in a plane that does not wrap; choose two "
                             "dimensions without a periodic axis, or the grid");
    TRY(graph_check(graph, err));
    arena *memory = &self->memory;
    const int count = graph->count;
    const int paths = graph->first_path[count];
    const crowdcut_graph own = {
        .count = count,
        .areas = graph->areas,
        .first_path = COPY(memory, graph->first_path, count + 1),
        .first_point = COPY(memory, graph->first_point, paths + 1),
        .x = COPY(memory, graph->x, graph->first_point[paths]),
        .y = COPY(memory, graph->y, graph->first_point[paths]),
        .neighbours = {COPY(memory, graph->neighbours.start, count + 1),
                       COPY(memory, graph->neighbours.sector, graph->neighbours.start[count])},
        .name = graph->name ? copy_names(memory, graph) : NULL};
    double *x = ARENA_NEW(memory, double, count);
    double *y = ARENA_NEW(memory, double, count);
    sectors->graph = COPY(memory, &own, 1);
    shapes *index = ARENA_NEW(memory, shapes, 1);
    self->shapes = index;
    if (memory->failed || !shapes_build(index, graph, self->scale, memory))
        return fail_memory(err);
    for (int s = 0; s < count; s++) {
        const rectangle box = bounds_of(graph, s, s + 1);
        x[s] = (box.low[0] + box.high[0]) / 2;
        y[s] = (box.low[1] + box.high[1]) / 2;
    }
    sectors->count = count;
    sectors->x = x;
    sectors->y = y;
    sectors->neighbours = own.neighbours;
    self->geometry = &graph_geometry;
    self->tiles = tiles_create(self);
    return self->tiles ? CROWDCUT_OK : fail_memory(err);
}
