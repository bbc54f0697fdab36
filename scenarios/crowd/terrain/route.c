#include "scenarios/crowd/terrain/route.h"

#include "partitioners/core/simd.h"

enum {
    NEAR_CORNERS = 64,
    NARROWEST_LANE = METRE / 4,
    DETOUR = METRE /* the most that a quick repair may add to a route */
};

typedef struct visible_corner {
    int32_t corner;
    double distance;
} visible_corner;

static bool sees(const visibility_graph *graph, point from, point to)
{
    return !walls_blocking(graph->walls, (segment){from, to});
}

/* The distance to the nearest point of the exit in sight, if it is under `limit`, else INFINITY. */
static double nearest_visible_exit(const visibility_graph *graph, const region *exit, point from,
                                   double limit, point *goal)
{
    double best = INFINITY;
    for (size_t i = 0; i < exit->edge_count; i++) {
        const vector way = way_to_segment(from, exit->edges[i]);
        const point there = point_near(from.x + way.x, from.y + way.y);
        if (vector_length(way) < MIN(best, limit) && sees(graph, from, there)) {
            best = vector_length(way);
            *goal = there;
        }
    }
    return best;
}

exit_paths *exit_paths_create(const visibility_graph *graph, const region *exit)
{
    exit_paths *self = g_malloc(sizeof *self + (size_t)graph->count * sizeof(path_node));
    self->exit = exit;
    for (int32_t c = 0; c < graph->count; c++) {
        point end = graph->at[c];
        const double distance = nearest_visible_exit(graph, exit, graph->at[c], INFINITY, &end);
        const bool is_last = walls_leave_clearance(graph->walls, (segment){end, graph->at[c]});
        self->tree[c] = (path_node){is_last ? (float)distance : INFINITY, NO_CORNER};
    }
    visibility_shortest_paths(graph, self->tree);
    return self;
}

VECTORISED static int32_t count_within(const visibility_graph *graph, box near)
{
    int32_t count = 0;
    for (int32_t c = 0; c < graph->count; c++)
        count += box_holds(near, graph->at[c]);
    return count;
}

/* The corners in sight. Among very many, the near ones will do: their links lead to the others. */
static size_t find_visible(const visibility_graph *graph, point from, visible_corner *seen)
{
    size_t count = 0;
    occluder_cache occluders = {.walls = graph->walls, .from = from};
    for (int64_t reach = METRE; count == 0; reach += reach / 2) {
        const box near = box_round(from, (int32_t)MIN(reach, 2 * FARTHEST_UNITS));
        const int32_t within = count_within(graph, near);
        if (within < MIN(NEAR_CORNERS, graph->count))
            continue;
        for (int32_t c = 0; c < graph->count; c++)
            if (box_holds(near, graph->at[c]) && occluders_leave_clear(&occluders, graph->at[c]))
                seen[count++] = (visible_corner){c, distance_between(from, graph->at[c])};
        if (within == graph->count)
            break;
    }
    return count;
}

/* Heads for whichever corner in sight gives a way shorter than *best, if any does. */
static bool pick_corner(route *self, const visible_corner *seen, size_t count,
                        const path_node *tree, double beyond, double *best)
{
    const double before = *best;
    for (size_t i = 0; i < count; i++) {
        const double length = seen[i].distance + tree[seen[i].corner].distance + beyond;
        if (length < *best) {
            *best = length;
            self->next = seen[i].corner;
        }
    }
    return *best < before;
}

static bool plan_to_exit(route *self, const visibility_graph *graph, const exit_paths *out,
                         point from)
{
    double best = nearest_visible_exit(graph, out->exit, from, INFINITY, &self->goal);
    g_autofree visible_corner *firsts = g_new(visible_corner, (size_t)graph->count);
    pick_corner(self, firsts, find_visible(graph, from, firsts), out->tree, 0, &best);
    return isfinite(best);
}

static bool plan_to_point(route *self, const visibility_graph *graph, point from)
{
    if (sees(graph, from, self->goal))
        return true;
    g_autofree visible_corner *firsts = g_new(visible_corner, (size_t)graph->count);
    g_autofree visible_corner *lasts = g_new(visible_corner, (size_t)graph->count);
    const size_t first_count = find_visible(graph, from, firsts);
    const size_t last_count = find_visible(graph, self->goal, lasts);
    double best = INFINITY;
    for (size_t i = 0; i < last_count; i++)
        if (distance_between(from, graph->at[lasts[i].corner]) + lasts[i].distance < best &&
            pick_corner(self, firsts, first_count, visibility_paths_to(graph, lasts[i].corner),
                        lasts[i].distance, &best))
            self->last = lasts[i].corner;
    return isfinite(best);
}

bool route_plan(route *self, const visibility_graph *graph, const exit_paths *out, point from)
{
    self->next = self->last = NO_CORNER;
    self->lane = 0;
    const bool found =
        out ? plan_to_exit(self, graph, out, from) : plan_to_point(self, graph, from);
    self->corner = self->next;
    return found;
}

/* Whether the end of the route is in sight. Another exit counts too, if it is no farther. */
static bool end_is_visible(route *self, const visibility_graph *graph, const exit_paths *out,
                           point from)
{
    if (!out)
        return sees(graph, from, self->goal);
    const double left = self->next == NO_CORNER ? distance_between(from, self->goal)
                                                : distance_between(from, graph->at[self->next]) +
                                                      out->tree[self->next].distance;
    return isfinite(nearest_visible_exit(graph, out->exit, from, left + WALL_GAP, &self->goal));
}

static const path_node *tree_of(const route *self, const visibility_graph *graph,
                                const exit_paths *out)
{
    return out ? out->tree : visibility_paths_to(graph, self->last);
}

static bool skip_corner(route *self, const visibility_graph *graph, const exit_paths *out,
                        point from)
{
    if (self->next == NO_CORNER)
        return false;
    const int32_t after = tree_of(self, graph, out)[self->next].next;
    if (after == NO_CORNER ? !end_is_visible(self, graph, out, from)
                           : !sees(graph, from, graph->at[after]))
        return false;
    /* The way on must not cut inside the agent's lane. */
    const segment way = {from, after == NO_CORNER ? self->goal : graph->at[after]};
    if (self->lane > 0 &&
        segments_touch(way, (segment){graph->at[self->next], route_aim(self, graph)}))
        return false;
    self->lane = 0;
    self->corner = after == NO_CORNER ? self->next : after;
    self->next = after;
    return true;
}

/* An agent that has just lost sight of its aim is mostly behind a corner next to its last one.
 * Finding that saves a search of the whole graph. */
static bool rejoin(route *self, const visibility_graph *graph, const exit_paths *out, point from)
{
    if (self->corner == NO_CORNER)
        return false;
    const path_node *tree = tree_of(self, graph, out);
    const GArray *links = graph->links[self->corner];
    double best =
        distance_between(from, graph->at[self->corner]) + tree[self->corner].distance + DETOUR;
    int32_t found = NO_CORNER;
    for (guint i = 0; i <= links->len; i++) {
        const int32_t c = i < links->len ? g_array_index(links, corner_link, i).to : self->corner;
        const double length = distance_between(from, graph->at[c]) + tree[c].distance;
        if (length < best && sees(graph, from, graph->at[c])) {
            best = length;
            found = c;
        }
    }
    self->next = self->corner = found;
    return found != NO_CORNER;
}

void route_follow(route *self, const visibility_graph *graph, const exit_paths *out, point from,
                  double tolerance)
{
    if (self->lane > 0) {
        const point aim = route_aim(self, graph);
        const double offset = distance_between(aim, graph->at[self->next]);
        if (distance_between(from, aim) < MAX(tolerance + NARROWEST_LANE, offset / 8) ||
            !sees(graph, from, aim))
            self->lane = NO_LANE;
    }
    bool skipped = false;
    while (skip_corner(self, graph, out, from))
        skipped = true;
    const bool in_sight = skipped || self->lane > 0 ||
                          (self->next == NO_CORNER ? end_is_visible(self, graph, out, from)
                                                   : sees(graph, from, graph->at[self->next]));
    if (in_sight)
        return;
    if (!rejoin(self, graph, out, from))
        route_plan(self, graph, out, from);
    self->lane = NO_LANE; /* which might lead it astray again */
}

void route_keep_lane(route *self, const visibility_graph *graph, point from, double place)
{
    if (self->next == NO_CORNER || self->lane != 0)
        return;
    const point corner = graph->at[self->next];
    const vector gate = graph->gate[self->next];
    const bool on_left = side_of((segment){from, corner}, point_along(corner, gate, 1)) < 0;
    const double outwards = on_left ? place : 1 - place;
    /* More keep to the inside of a bend, and nobody goes far out of a short way. */
    const double offset =
        MIN(outwards * sqrt(outwards) * vector_length(gate), 2 * distance_between(from, corner));
    if (offset < NARROWEST_LANE) {
        self->lane = NO_LANE;
        return;
    }
    self->lane = (float)(offset / vector_length(gate));
    if (!walls_leave_clearance(graph->walls, (segment){from, route_aim(self, graph)}))
        self->lane = 0;
}
