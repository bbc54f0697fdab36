/* The corners lie in a k-d tree, which is searched from near to far. A box of them is passed over
 * if a wall that was met before hides it, or if each cone of directions that it touches already has
 * a nearer corner in sight. Links to the nearest in each cone make a Yao graph, whose ways are
 * nearly as short as those of the whole visibility graph. */
#include "scenarios/crowd/terrain/sightlines.h"

enum {
    BEARINGS = 128,
    CONE = 4,         /* bearings */
    FEW_CORNERS = 256 /* up to here, none in sight is left out */
};

/* A subtree is a range of nodes, with its root in the middle. */
typedef struct corner_node {
    point at;
    int32_t corner;
    box bounds;
} corner_node;

struct sightlines {
    const walls *walls;
    int32_t count;
    corner_node nodes[];
};

static int compare_nodes(const void *first, const void *second, void *by_x)
{
    const point a = ((const corner_node *)first)->at;
    const point b = ((const corner_node *)second)->at;
    return *(bool *)by_x ? a.x - b.x : a.y - b.y;
}

static void arrange(corner_node *nodes, int32_t count)
{
    if (count == 0)
        return;
    box bounds = box_round(nodes[0].at, 0);
    for (int32_t i = 1; i < count; i++)
        bounds = box_union(bounds, box_round(nodes[i].at, 0));
    bool by_x = bounds.x1 - bounds.x0 > bounds.y1 - bounds.y0;
    g_qsort_with_data(nodes, count, sizeof *nodes, compare_nodes, &by_x);
    nodes[count / 2].bounds = bounds;
    arrange(nodes, count / 2);
    arrange(nodes + count / 2 + 1, (count - 1) / 2);
}

sightlines *sightlines_create(const walls *outline, const point *corners, int32_t count)
{
    sightlines *self = g_malloc(sizeof *self + (size_t)count * sizeof(corner_node));
    self->walls = outline;
    self->count = count;
    for (int32_t c = 0; c < count; c++)
        self->nodes[c] = (corner_node){.at = corners[c], .corner = c};
    arrange(self->nodes, count);
    return self;
}

void sightlines_destroy(sightlines *self)
{
    g_free(self);
}

typedef struct sight_search {
    const sightlines *index;
    point from;
    bool mutual;
    const segment *occluder[BEARINGS]; /* the nearest wall met on each bearing */
    double reach[BEARINGS];            /* beyond which nothing is wanted */
    GArray *seen;
} sight_search;

/* Rises with the angle, from 0 to just under 1. */
static double bearing_of(const sight_search *self, point target)
{
    const vector way = vector_between(self->from, target);
    const double rise = way.y / (fabs(way.x) + fabs(way.y) + 1e-6);
    return (way.x < 0 ? 3 - rise : 1 + rise) / (4 + 1e-9);
}

/* The same, give or take the turn that brings it nearest to another. */
static double bearing_near(const sight_search *self, point target, double other)
{
    const double bearing = bearing_of(self, target);
    return bearing + (bearing < other - 0.5) - (bearing > other + 0.5);
}

static void limit_reach(sight_search *self, int first, int end, double distance)
{
    for (int i = first; i < end; i++)
        self->reach[i % BEARINGS] = MIN(self->reach[i % BEARINGS], distance);
}

static void add_shadow(sight_search *self, const segment *wall)
{
    const double a = bearing_of(self, wall->a);
    const double b = bearing_near(self, wall->b, a);
    limit_reach(self, (int)((MIN(a, b) + 1) * BEARINGS) + 1, (int)((MAX(a, b) + 1) * BEARINGS),
                MAX(distance_between(self->from, wall->a), distance_between(self->from, wall->b)));
}

static double distance_to_box(point p, box b)
{
    return distance_between(p, (point){CLAMP(p.x, b.x0, b.x1), CLAMP(p.y, b.y0, b.y1)});
}

static bool can_pass_over(const sight_search *self, box b)
{
    const double distance = distance_to_box(self->from, b);
    if (distance < METRE)
        return false;
    const point ends[] = {{b.x0, b.y0}, {b.x1, b.y0}, {b.x1, b.y1}, {b.x0, b.y1}};
    const double middle = bearing_of(self, (point){(b.x0 + b.x1) / 2, (b.y0 + b.y1) / 2});
    double least = middle;
    double most = middle;
    for (int i = 0; i < 4; i++) {
        const double bearing = bearing_near(self, ends[i], middle);
        least = MIN(least, bearing);
        most = MAX(most, bearing);
    }
    bool is_beyond = true;
    for (int i = (int)((least + 1) * BEARINGS); is_beyond && i <= (int)((most + 1) * BEARINGS); i++)
        is_beyond = self->reach[i % BEARINGS] < distance;
    const segment *wall = self->occluder[(int)(middle * BEARINGS)];
    for (int i = 0; !is_beyond && i < 4; i++)
        if (!wall || !segments_touch((segment){self->from, ends[i]}, *wall))
            return false;
    return true;
}

static void look_at(sight_search *self, const corner_node *node)
{
    const segment line = {self->from, node->at};
    const double distance = distance_between(line.a, line.b);
    const int bearing = (int)(bearing_of(self, node->at) * BEARINGS);
    const segment **known = &self->occluder[bearing];
    if (self->reach[bearing] < distance || (*known && segments_touch(line, **known)))
        return;
    const segment *wall = walls_in_clearance(self->index->walls, line);
    if (wall)
        add_shadow(self, wall);
    if (wall && (!*known || vector_length(way_to_segment(self->from, *wall)) <
                                vector_length(way_to_segment(self->from, **known))))
        *known = wall;
    if (wall || (self->mutual && walls_in_clearance(self->index->walls, (segment){line.b, line.a})))
        return;
    g_array_append_val(self->seen, node->corner);
    if (self->index->count > FEW_CORNERS && distance > 0)
        limit_reach(self, bearing / CONE * CONE, (bearing / CONE + 1) * CONE, distance);
}

static void search(sight_search *self, const corner_node *nodes, int32_t count)
{
    const corner_node *root = nodes + count / 2;
    if (count == 0 || (count > 1 && can_pass_over(self, root->bounds)))
        return;
    const box b = root->bounds;
    const bool upper_first =
        b.x1 - b.x0 > b.y1 - b.y0 ? self->from.x > root->at.x : self->from.y > root->at.y;
    const corner_node *half[] = {nodes, root + 1};
    const int32_t size[] = {count / 2, (count - 1) / 2};
    search(self, half[upper_first], size[upper_first]);
    search(self, half[!upper_first], size[!upper_first]);
    look_at(self, root);
}

GArray *sightlines_from(const sightlines *self, point from, bool mutual)
{
    sight_search state = {self, from, mutual, .seen = g_array_new(FALSE, FALSE, sizeof(int32_t))};
    for (int i = 0; i < BEARINGS; i++)
        state.reach[i] = INFINITY;
    search(&state, self->nodes, self->count);
    g_array_sort(state.seen, compare_leading_i32);
    return state.seen;
}
