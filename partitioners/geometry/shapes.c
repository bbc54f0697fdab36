/* The upper part of the tree halves the sectors along a Z-order curve. Below each sector, it halves
 * the segments in the order of their paths, in which they lie close together already. So a search
 * can decide on a whole sector at one node, and stop at its first segment that answers. */
#include "partitioners/geometry/shapes.h"

#include <math.h>

#include "partitioners/core/sort.h"

enum { LEAF_SEGMENTS = 8 };

/* A node's first child follows it. */
typedef struct shape_node {
    rectangle box;
    int sector;     /* CROWDCUT_NONE in the upper part */
    int second;     /* the other child; 0 for a leaf */
    int first, end; /* of a leaf's segments */
} node;

/* fmin and fmax are calls, for the sake of NaN. */
static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

static rectangle joined(rectangle a, rectangle b)
{
    return (rectangle){{lesser(a.low[0], b.low[0]), lesser(a.low[1], b.low[1])},
                       {greater(a.high[0], b.high[0]), greater(a.high[1], b.high[1])}};
}

rectangle segment_bounds(const segment *self, double margin)
{
    return (rectangle){
        {lesser(self->x0, self->x1) - margin, lesser(self->y0, self->y1) - margin},
        {greater(self->x0, self->x1) + margin, greater(self->y0, self->y1) + margin}};
}

static rectangle bounds_of(const segment *first, const segment *end)
{
    rectangle box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (const segment *s = first; s < end; s++)
        box = joined(box, segment_bounds(s, 0));
    return box;
}

static inline double box_gap_squared(const rectangle *box, double x, double y)
{
    const double dx = greater(0, greater(box->low[0] - x, x - box->high[0]));
    const double dy = greater(0, greater(box->low[1] - y, y - box->high[1]));
    return dx * dx + dy * dy;
}

/* ---- Building ---- */

/* A ring is closed, and a path of one point is a segment without length. */
static int add_path(const crowdcut_graph *graph, scale scale, int path, segment *out)
{
    const int first = graph->first_point[path];
    const int count = graph->first_point[path + 1] - first;
    const int sides = graph->areas || count == 1 ? count : count - 1;
    for (int i = 0; i < sides; i++) {
        const int next = first + (i + 1) % count;
        out[i] = (segment){scale_coordinate(scale, 0, graph->x[first + i]),
                           scale_coordinate(scale, 1, graph->y[first + i]),
                           scale_coordinate(scale, 0, graph->x[next]),
                           scale_coordinate(scale, 1, graph->y[next])};
    }
    return sides;
}

static int nodes_needed(int segments)
{
    return segments <= LEAF_SEGMENTS
               ? 1
               : 1 + nodes_needed(segments / 2) + nodes_needed(segments - segments / 2);
}

static int build_lower(shapes *self, int sector, int first, int end)
{
    const int at = self->node_count++;
    node *made = &self->nodes[at];
    *made = (node){.sector = sector, .first = first, .end = end};
    if (end - first <= LEAF_SEGMENTS) {
        made->box = bounds_of(self->segments + first, self->segments + end);
        return at;
    }
    build_lower(self, sector, first, first + (end - first) / 2);
    made->second = build_lower(self, sector, first + (end - first) / 2, end);
    made->box = joined(made[1].box, self->nodes[made->second].box);
    return at;
}

static int build_upper(shapes *self, const sort_entry *order, int count)
{
    if (count == 1) {
        const int sector = (int)order->index;
        return self->node_of[sector] = build_lower(self, sector, self->first_segment[sector],
                                                   self->first_segment[sector + 1]);
    }
    /* Where the curve jumps farthest. */
    const uint64_t differing = order[0].key ^ order[count - 1].key;
    int half = differing ? 1 : count / 2;
    while (differing && !(order[half].key >> (63 - __builtin_clzll(differing)) & 1))
        half++;
    const int at = self->node_count++;
    build_upper(self, order, half);
    const int second = build_upper(self, order + half, count - half);
    self->nodes[at] = (node){joined(self->nodes[at + 1].box, self->nodes[second].box),
                             .sector = CROWDCUT_NONE, .second = second};
    return at;
}

static uint64_t z_order(const rectangle *all, rectangle box)
{
    enum { BITS = 20 };
    const double side = greater(all->high[0] - all->low[0], all->high[1] - all->low[1]);
    uint64_t key = 0;
    for (int a = 0; a < 2 && side > 0; a++) {
        const double share = ((box.low[a] + box.high[a]) / 2 - all->low[a]) / side;
        const uint64_t cell = (uint64_t)(share * ((1 << BITS) - 1));
        for (int bit = 0; bit < BITS; bit++)
            key |= (cell >> bit & 1) << (2 * bit + a);
    }
    return key;
}

bool shapes_build(shapes *self, const crowdcut_graph *graph, scale scale, arena *memory)
{
    const int count = graph->count;
    const int points = graph->first_point[graph->first_path[count]];
    *self = (shapes){.areas = graph->areas,
                     .segments = ARENA_NEW(memory, segment, points),
                     .first_segment = ARENA_NEW(memory, int, count + 1),
                     .node_of = ARENA_NEW(memory, int, count)};
    SCOPED_ARENA(scratch);
    sort_entry *order = ARENA_NEW(&scratch, sort_entry, 2 * count);
    if (memory->failed || !order)
        return false;
    int nodes = count - 1;
    for (int s = 0, made = 0; s < count; s++) {
        for (int p = graph->first_path[s]; p < graph->first_path[s + 1]; p++)
            made += add_path(graph, scale, p, self->segments + made);
        self->first_segment[s + 1] = made;
        nodes += nodes_needed(made - self->first_segment[s]);
    }
    const rectangle all = bounds_of(self->segments, self->segments + self->first_segment[count]);
    for (int s = 0; s < count; s++)
        order[s] =
            (sort_entry){z_order(&all, bounds_of(self->segments + self->first_segment[s],
                                                 self->segments + self->first_segment[s + 1])),
                         (size_t)s};
    radix_sort(order, order + count, (size_t)count);
    self->nodes = ARENA_NEW(memory, node, nodes);
    if (self->nodes)
        build_upper(self, order, count);
    return self->nodes != NULL;
}

rectangle shapes_bounds(const shapes *self, int sector)
{
    return self->nodes[sector == CROWDCUT_NONE ? 0 : self->node_of[sector]].box;
}

/* ---- Inside ---- */

static inline const node *second_of(const shapes *self, const node *parent)
{
    return &self->nodes[parent->second];
}

/* Whether a ray to the right crosses an odd number of sides. A side is taken from its lower end, so
 * that two polygons agree on one that they share. */
static bool crosses_oddly(const shapes *self, const node *at, double x, double y)
{
    if (y < at->box.low[1] || y >= at->box.high[1] || x >= at->box.high[0])
        return false;
    if (at->second)
        return crosses_oddly(self, at + 1, x, y) != crosses_oddly(self, second_of(self, at), x, y);
    bool odd = false;
    for (const segment *s = self->segments + at->first; s < self->segments + at->end; s++) {
        const segment up = s->y0 < s->y1 ? *s : (segment){s->x1, s->y1, s->x0, s->y0};
        odd ^= up.y0 <= y && y < up.y1 &&
               (x - up.x0) * (up.y1 - up.y0) < (y - up.y0) * (up.x1 - up.x0);
    }
    return odd;
}

bool shapes_hold(const shapes *self, int sector, double x, double y)
{
    return self->areas && crosses_oddly(self, &self->nodes[self->node_of[sector]], x, y);
}

/* As unsigned, CROWDCUT_NONE is the highest. */
static unsigned find_holder(const shapes *self, const node *at, double x, double y, int except)
{
    if (box_gap_squared(&at->box, x, y) > 0)
        return (unsigned)CROWDCUT_NONE;
    if (at->sector != CROWDCUT_NONE)
        return (unsigned)(at->sector != except && crosses_oddly(self, at, x, y) ? at->sector
                                                                                : CROWDCUT_NONE);
    const unsigned one = find_holder(self, at + 1, x, y, except);
    const unsigned other = find_holder(self, second_of(self, at), x, y, except);
    return one < other ? one : other;
}

int shapes_holder(const shapes *self, double x, double y, int except)
{
    return self->areas ? (int)find_holder(self, self->nodes, x, y, except) : CROWDCUT_NONE;
}

/* ---- Nearest ---- */

typedef struct search {
    double x, y;
    const int *candidates; /* with these, distances are to centres */
    int best;
    double best_gap; /* squared */
} search;

static void offer(search *found, int sector, double gap)
{
    if (gap < found->best_gap || (gap == found->best_gap && sector < found->best)) {
        found->best = sector;
        found->best_gap = gap;
    }
}

static void find_nearest(const shapes *self, const node *at, search *found)
{
    if (found->candidates && at->sector != CROWDCUT_NONE) {
        const double dx = (at->box.low[0] + at->box.high[0]) / 2 - found->x;
        const double dy = (at->box.low[1] + at->box.high[1]) / 2 - found->y;
        if (found->candidates[at->sector] != CROWDCUT_NONE)
            offer(found, at->sector, dx * dx + dy * dy);
        return;
    }
    if (!at->second) {
        for (int s = at->first; s < at->end; s++)
            offer(found, at->sector, segment_gap_squared(&self->segments[s], found->x, found->y));
        return;
    }
    const node *child[] = {at + 1, second_of(self, at)};
    const double gap[] = {box_gap_squared(&child[0]->box, found->x, found->y),
                          box_gap_squared(&child[1]->box, found->x, found->y)};
    for (int turn = 0, c = gap[1] < gap[0]; turn < 2; turn++, c = !c)
        if (gap[c] <= found->best_gap)
            find_nearest(self, child[c], found);
}

/* A point outside all bounds is first moved just inside them, as on a grid. */
int shapes_locate(const shapes *self, double x, double y)
{
    const rectangle *all = &self->nodes->box;
    const int holder = shapes_holder(
        self, greater(all->low[0], x < all->high[0] ? x : all->high[0] - 1e-3),
        greater(all->low[1], y < all->high[1] ? y : all->high[1] - 1e-3), CROWDCUT_NONE);
    search found = {x, y, .best = holder, .best_gap = INFINITY};
    if (holder == CROWDCUT_NONE)
        find_nearest(self, self->nodes, &found);
    return found.best;
}

int shapes_nearest_centre(const shapes *self, int sector, const int *candidates)
{
    const rectangle box = shapes_bounds(self, sector);
    search found = {(box.low[0] + box.high[0]) / 2, (box.low[1] + box.high[1]) / 2, candidates,
                    CROWDCUT_NONE, INFINITY};
    find_nearest(self, self->nodes, &found);
    return found.best;
}

/* ---- Near ---- */

static bool any_near(const shapes *self, const node *at, double x, double y, double limit)
{
    if (box_gap_squared(&at->box, x, y) >= limit)
        return false;
    if (at->second)
        return any_near(self, at + 1, x, y, limit) ||
               any_near(self, second_of(self, at), x, y, limit);
    for (int s = at->first; s < at->end; s++)
        if (segment_gap_squared(&self->segments[s], x, y) < limit)
            return true;
    return false;
}

bool shapes_are_near(const shapes *self, int sector, double x, double y, double limit)
{
    return any_near(self, &self->nodes[self->node_of[sector]], x, y, limit) ||
           (limit > 0 && shapes_hold(self, sector, x, y));
}

static int *list_near(const shapes *self, const node *at, const search *from, int *out)
{
    if (box_gap_squared(&at->box, from->x, from->y) >= from->best_gap)
        return out;
    if (at->sector == CROWDCUT_NONE)
        return list_near(self, second_of(self, at), from, list_near(self, at + 1, from, out));
    if (at->sector != from->best &&
        shapes_are_near(self, at->sector, from->x, from->y, from->best_gap))
        *out++ = at->sector;
    return out;
}

int shapes_list_near(const shapes *self, double x, double y, double limit, int except, int *sectors)
{
    const search from = {x, y, .best = except, .best_gap = limit};
    return (int)(list_near(self, self->nodes, &from, sectors) - sectors);
}

static void visit_below(const shapes *self, const node *at, const rectangle *within,
                        segment_visitor *visit, void *context)
{
    for (int a = 0; a < 2; a++)
        if (at->box.low[a] > within->high[a] || at->box.high[a] < within->low[a])
            return;
    if (at->second) {
        visit_below(self, at + 1, within, visit, context);
        visit_below(self, second_of(self, at), within, visit, context);
    } else
        for (int s = at->first; s < at->end; s++)
            visit(context, at->sector, &self->segments[s]);
}

void shapes_visit(const shapes *self, const rectangle *within, segment_visitor *visit,
                  void *context)
{
    visit_below(self, self->nodes, within, visit, context);
}
