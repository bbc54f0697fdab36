#include "scenarios/crowd/terrain/region.h"

#include <stdlib.h>

/* A trapezium between two heights. */
typedef struct trapezoid {
    double y0, y1;
    double left0, left1, width0, width1;
    double area_before, area;
} trapezoid;

static int compare_doubles(const void *first, const void *second)
{
    const double a = *(const double *)first;
    const double b = *(const double *)second;
    return (a > b) - (a < b);
}

/* Where an edge enters and leaves a band. Sorts by its first member. */
typedef struct crossing {
    double middle, bottom, top;
} crossing;

static double x_at(segment edge, double y)
{
    return edge.a.x + (edge.b.x - edge.a.x) * ((y - edge.a.y) / (edge.b.y - edge.a.y));
}

static double total_area(const region *self)
{
    if (self->trapezoids->len == 0)
        return 0;
    const trapezoid *last = &g_array_index(self->trapezoids, trapezoid, self->trapezoids->len - 1);
    return last->area_before + last->area;
}

/* No edge ends inside the band, so the edges that cross it pair up into trapezia. */
static void split_band(region *self, double y0, double y1, const segment *across, size_t count,
                       crossing *crossings)
{
    for (size_t i = 0; i < count; i++)
        crossings[i] =
            (crossing){x_at(across[i], (y0 + y1) / 2), x_at(across[i], y0), x_at(across[i], y1)};
    qsort(crossings, count, sizeof *crossings, compare_doubles);
    for (const crossing *left = crossings; left + 1 < crossings + count; left += 2) {
        const double width0 = fmax(0, left[1].bottom - left->bottom);
        const double width1 = fmax(0, left[1].top - left->top);
        const trapezoid piece = {
            y0,     y1,     left->bottom,     left->top,
            width0, width1, total_area(self), (y1 - y0) * (width0 + width1) / 2};
        if (piece.area > 0)
            g_array_append_val(self->trapezoids, piece);
    }
}

static int compare_bottoms(const void *first, const void *second)
{
    return box_of(*(const segment *)first).y0 - box_of(*(const segment *)second).y0;
}

/* Sweeps upwards. The edges from `low` to `high` cross the band above y. */
static void split_into_trapezoids(region *self)
{
    const size_t count = self->edge_count;
    g_autofree segment *edges = g_memdup2(self->edges, count * sizeof *edges);
    g_autofree crossing *crossings = g_new(crossing, count);
    qsort(edges, count, sizeof *edges, compare_bottoms);
    size_t low = 0;
    size_t high = 0;
    for (int32_t y = self->bounds.y0, next = 0; y < self->bounds.y1; y = next) {
        while (high < count && box_of(edges[high]).y0 == y)
            high++;
        next = high < count ? box_of(edges[high]).y0 : self->bounds.y1;
        for (size_t i = low; i < high; i++)
            if (box_of(edges[i]).y1 > y)
                next = MIN(next, box_of(edges[i]).y1);
            else
                edges[i] = edges[low++];
        split_band(self, y, next, edges + low, high - low, crossings);
    }
}

/* Each piece has one outer ring, and the rings that run clockwise are its holes. */
static void list_pieces(region *self)
{
    for (size_t first = 0, end = 0; first < self->edge_count; first = end) {
        end = region_ring_end(self, first);
        double turn = 0;
        for (size_t i = first; i < end; i++)
            turn += (double)side_of(self->edges[i], self->edges[first].a);
        if (turn >= 0)
            g_array_append_val(self->pieces, self->edges[first].a);
    }
}

/* Takes over the edges. */
static region *from_edges(segment *edges, size_t count)
{
    region *self = g_new(region, 1);
    *self = (region){edges, count, box_of(edges[0]), g_array_new(FALSE, FALSE, sizeof(trapezoid)),
                     g_array_new(FALSE, FALSE, sizeof(point))};
    list_pieces(self);
    for (size_t i = 0; i < count; i++)
        self->bounds = box_union(self->bounds, box_of(edges[i]));
    split_into_trapezoids(self);
    return self;
}

region *region_of_ground(const ground *area, scale units)
{
    size_t wall_count = 0;
    const wall *walls = ground_walls(area, &wall_count);
    segment *edges = g_new(segment, wall_count);
    size_t count = 0;
    for (const wall *w = walls; w < walls + wall_count; w++) {
        const segment edge = {
            point_near((w->x0 - units.origin_x) * METRE, (w->y0 - units.origin_y) * METRE),
            point_near((w->x1 - units.origin_x) * METRE, (w->y1 - units.origin_y) * METRE)};
        edges[count] = edge;
        count += distance_between(edge.a, edge.b) > 0;
    }
    return from_edges(edges, MAX(count, 1));
}

region *region_of_spot(point spot)
{
    return from_edges(g_memdup2(&(segment){spot, spot}, sizeof(segment)), 1);
}

void region_destroy(region *self)
{
    if (!self)
        return;
    g_free(self->edges);
    g_array_unref(self->trapezoids);
    g_array_unref(self->pieces);
    g_free(self);
}

bool region_holds(const region *self, point p)
{
    if (!box_holds(self->bounds, p))
        return false;
    bool inside = false;
    for (const segment *edge = self->edges; edge < self->edges + self->edge_count; edge++)
        if ((edge->a.y <= p.y) != (edge->b.y <= p.y))
            inside ^= (side_of(*edge, p) > 0) == (edge->a.y < edge->b.y);
    return inside;
}

point region_nearest(const region *self, point p)
{
    if (region_holds(self, p))
        return p;
    vector best = {INFINITY, INFINITY};
    for (size_t i = 0; i < self->edge_count; i++) {
        const vector way = way_to_segment(p, self->edges[i]);
        if (way.x * way.x + way.y * way.y < best.x * best.x + best.y * best.y)
            best = way;
    }
    return point_near(p.x + best.x, p.y + best.y);
}

point region_point(const region *self, double up, double across)
{
    if (self->trapezoids->len == 0)
        return self->edges[0].a;
    const double area = up * total_area(self);
    const trapezoid *s = &g_array_index(self->trapezoids, trapezoid, 0);
    for (size_t left = self->trapezoids->len; left > 1; left -= left / 2)
        s += s[left / 2].area_before <= area ? left / 2 : 0;
    /* The square of the width grows in step with the area below. */
    const double share = fmin(1, (area - s->area_before) / s->area);
    const double width = sqrt((1 - share) * s->width0 * s->width0 + share * s->width1 * s->width1);
    const double height = share > 0 ? share * (s->width0 + s->width1) / (s->width0 + width) : 0;
    return point_near(s->left0 + height * (s->left1 - s->left0) + across * width,
                      s->y0 + height * (s->y1 - s->y0));
}

size_t region_ring_end(const region *self, size_t first)
{
    size_t last = first;
    while (last + 1 < self->edge_count &&
           distance_between(self->edges[last].b, self->edges[first].a) > 0)
        last++;
    return last + 1;
}
