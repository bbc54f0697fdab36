#include "scenarios/crowd/terrain/route.h"

enum {
    NARROWEST_LANE = METRE / 4,
    DETOUR = METRE /* the most that a quick repair may add to a route */
};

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
        const bool is_last = !walls_in_clearance(graph->walls, (segment){end, graph->at[c]});
        self->tree[c] = (path_node){is_last ? (float)distance : INFINITY, NO_CORNER};
    }
    paths_complete(graph, self->tree);
    return self;
}

/* The way on from a corner: to the exit, or if that is NULL to the corner `last`. */
static path_node way_from(const visibility_graph *graph, const exit_paths *out, int32_t last,
                          int32_t corner)
{
    return out ? out->tree[corner] : paths_from(paths_to(graph, last), corner);
}

/* The corner of `seen` through which the way from a point is shortest, and shorter than *best. */
static int32_t pick_corner(const visibility_graph *graph, const exit_paths *out, int32_t last,
                           point from, const GArray *seen, double *best)
{
    int32_t found = NO_CORNER;
    for (guint i = 0; i < seen->len; i++) {
        const int32_t c = g_array_index(seen, int32_t, i);
        const double length =
            distance_between(from, graph->at[c]) + way_from(graph, out, last, c).distance;
        if (length < *best) {
            *best = length;
            found = c;
        }
    }
    return found;
}

static bool plan_to_exit(route *self, const visibility_graph *graph, const exit_paths *out,
                         point from)
{
    double best = nearest_visible_exit(graph, out->exit, from, INFINITY, &self->goal);
    g_autoptr(GArray) firsts = sightlines_from(graph->sight, from, false);
    self->next = pick_corner(graph, out, NO_CORNER, from, firsts, &best);
    return isfinite(best);
}

/* For a far goal, the ways to one corner by the start tell from which side to come at it. */
static void narrow_far_lasts(const visibility_graph *graph, point from, const GArray *firsts,
                             point goal, GArray *lasts)
{
    int32_t first = NO_CORNER;
    for (guint i = 0; i < firsts->len; i++) {
        const int32_t c = g_array_index(firsts, int32_t, i);
        if (i == 0 ||
            distance_between(from, graph->at[c]) < distance_between(from, graph->at[first]))
            first = c;
    }
    double best = INFINITY;
    const int32_t last =
        firsts->len ? pick_corner(graph, NULL, first, goal, lasts, &best) : NO_CORNER;
    if (last != NO_CORNER && !paths_are_near(paths_to(graph, first), last))
        g_array_append_val(g_array_set_size(lasts, 0), last);
}

static bool plan_to_point(route *self, const visibility_graph *graph, point from)
{
    if (sees(graph, from, self->goal))
        return true;
    g_autoptr(GArray) firsts = sightlines_from(graph->sight, from, false);
    g_autoptr(GArray) lasts = sightlines_from(graph->sight, self->goal, false);
    narrow_far_lasts(graph, from, firsts, self->goal, lasts);
    double best = INFINITY;
    for (guint i = 0; i < lasts->len; i++) {
        const int32_t last = g_array_index(lasts, int32_t, i);
        const double beyond = distance_between(graph->at[last], self->goal);
        double to_last = best - beyond;
        if (distance_between(from, graph->at[last]) >= to_last)
            continue;
        const int32_t first = pick_corner(graph, NULL, last, from, firsts, &to_last);
        if (first != NO_CORNER) {
            *self = (route){self->goal, first, last, first, 0};
            best = to_last + beyond;
        }
    }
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

static bool skip_corner(route *self, const visibility_graph *graph, const exit_paths *out,
                        point from)
{
    if (self->next == NO_CORNER)
        return false;
    const int32_t after = way_from(graph, out, self->last, self->next).next;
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
    const GArray *links = graph->links[self->corner];
    double best = distance_between(from, graph->at[self->corner]) +
                  way_from(graph, out, self->last, self->corner).distance + DETOUR;
    int32_t found = NO_CORNER;
    for (guint i = 0; i <= links->len; i++) {
        const int32_t c = i < links->len ? g_array_index(links, corner_link, i).to : self->corner;
        const double length =
            distance_between(from, graph->at[c]) + way_from(graph, out, self->last, c).distance;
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
    if (walls_in_clearance(graph->walls, (segment){from, route_aim(self, graph)}))
        self->lane = 0;
}
