#include "scenarios/crowd/terrain/route.h"

enum { DETOUR = METRE }; /* the most that a quick repair may add to a route */

typedef struct sighting {
    int32_t corner;
    double distance;
} sighting;

static bool sees(const corners *graph, point from, point to)
{
    return !walls_blocking(graph->walls, (segment){from, to}, NULL);
}

/* The distance to the nearest point of the exit in sight, if it is under `limit`, else INFINITY. */
static double sight_exit(const corners *graph, const region *exit, point from, double limit,
                         point *goal)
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

way_out *way_out_create(const corners *graph, const region *exit)
{
    way_out *self = g_malloc(sizeof *self + (size_t)graph->count * sizeof(signpost));
    self->exit = exit;
    for (int32_t c = 0; c < graph->count; c++) {
        const double distance = sight_exit(graph, exit, graph->at[c], INFINITY, &(point){0});
        self->posts[c] = (signpost){(float)distance, NO_CORNER};
    }
    corners_spread(graph, self->posts);
    return self;
}

static bool plan_to_exit(route *self, const corners *graph, const way_out *out, point from)
{
    double best = sight_exit(graph, out->exit, from, INFINITY, &self->goal);
    const segment *blocker = NULL;
    for (int32_t c = 0; c < graph->count; c++) {
        const double length = distance_between(from, graph->at[c]) + out->posts[c].distance;
        if (length < best &&
            !(blocker = walls_blocking(graph->walls, (segment){from, graph->at[c]}, blocker))) {
            best = length;
            self->next = c;
        }
    }
    return isfinite(best);
}

static size_t look_round(const corners *graph, point from, sighting *seen)
{
    size_t count = 0;
    const segment *blocker = NULL;
    for (int32_t c = 0; c < graph->count; c++)
        if (!(blocker = walls_blocking(graph->walls, (segment){from, graph->at[c]}, blocker)))
            seen[count++] = (sighting){c, distance_between(from, graph->at[c])};
    return count;
}

static bool plan_to_point(route *self, const corners *graph, point from)
{
    if (sees(graph, from, self->goal))
        return true;
    g_autofree sighting *firsts = g_new(sighting, (size_t)graph->count);
    g_autofree sighting *lasts = g_new(sighting, (size_t)graph->count);
    const size_t first_count = look_round(graph, from, firsts);
    const size_t last_count = look_round(graph, self->goal, lasts);
    double best = INFINITY;
    for (const sighting *last = lasts; last != lasts + last_count; last++) {
        if (distance_between(from, graph->at[last->corner]) + last->distance >= best)
            continue;
        const signpost *posts = corners_towards(graph, last->corner);
        for (const sighting *first = firsts; first != firsts + first_count; first++) {
            const double length = first->distance + posts[first->corner].distance + last->distance;
            if (length < best) {
                best = length;
                self->next = first->corner;
                self->last = last->corner;
            }
        }
    }
    return isfinite(best);
}

bool route_plan(route *self, const corners *graph, const way_out *out, point from)
{
    self->next = self->last = NO_CORNER;
    const bool found =
        out ? plan_to_exit(self, graph, out, from) : plan_to_point(self, graph, from);
    self->corner = self->next;
    return found;
}

/* Whether the end of the route is in sight. Another exit counts too, if it is no farther. */
static bool sight_end(route *self, const corners *graph, const way_out *out, point from)
{
    if (!out)
        return sees(graph, from, self->goal);
    const double left = distance_between(from, route_aim(self, graph)) +
                        (self->next == NO_CORNER ? 0 : out->posts[self->next].distance);
    return isfinite(sight_exit(graph, out->exit, from, left + WALL_GAP, &self->goal));
}

static const signpost *posts_of(const route *self, const corners *graph, const way_out *out)
{
    return out ? out->posts : corners_towards(graph, self->last);
}

static bool skip_corner(route *self, const corners *graph, const way_out *out, point from)
{
    if (self->next == NO_CORNER)
        return false;
    const int32_t after = posts_of(self, graph, out)[self->next].next;
    if (after == NO_CORNER ? !sight_end(self, graph, out, from)
                           : !sees(graph, from, graph->at[after]))
        return false;
    self->corner = after == NO_CORNER ? self->next : after;
    self->next = after;
    return true;
}

/* An agent that has just lost sight of its aim is mostly behind a corner next to its last one.
 * Finding that saves a search of the whole graph. */
static bool rejoin(route *self, const corners *graph, const way_out *out, point from)
{
    if (self->corner == NO_CORNER)
        return false;
    const signpost *posts = posts_of(self, graph, out);
    const GArray *links = graph->links[self->corner];
    double best =
        distance_between(from, graph->at[self->corner]) + posts[self->corner].distance + DETOUR;
    int32_t found = NO_CORNER;
    for (guint i = 0; i <= links->len; i++) {
        const int32_t c = i < links->len ? g_array_index(links, int32_t, i) : self->corner;
        const double length = distance_between(from, graph->at[c]) + posts[c].distance;
        if (length < best && sees(graph, from, graph->at[c])) {
            best = length;
            found = c;
        }
    }
    self->next = self->corner = found;
    return found != NO_CORNER;
}

void route_follow(route *self, const corners *graph, const way_out *out, point from)
{
    bool skipped = false;
    while (skip_corner(self, graph, out, from))
        skipped = true;
    const bool in_sight =
        skipped || (self->next == NO_CORNER ? sight_end(self, graph, out, from)
                                            : sees(graph, from, graph->at[self->next]));
    if (!in_sight && !rejoin(self, graph, out, from))
        route_plan(self, graph, out, from);
}
