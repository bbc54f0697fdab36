/* Shortest ways round the walls, to a point or to the nearest part of an exit. */
#pragma once

#include "scenarios/crowd/terrain/paths.h"

/* An exit, with the way to it from every corner. */
typedef struct exit_paths {
    const region *exit;
    path_node tree[];
} exit_paths;

#define NO_LANE (-1.0F)

/* All that an agent remembers of its way. The corners between follow from path nodes. */
typedef struct route {
    point goal;
    int32_t next, last; /* corners; `next` is NO_CORNER once the goal is in sight */
    int32_t corner;     /* the latest that it has headed for */
    float lane;         /* how far along the gate of `next` it passes; 0 if undecided, or NO_LANE */
} route;

/* The caller releases the result with g_free. */
exit_paths *exit_paths_create(const visibility_graph *graph, const region *exit);

/* Finds the way to `out`, or to self->goal if that is NULL. False if there is none. */
bool route_plan(route *self, const visibility_graph *graph, const exit_paths *out, point from);

/* Skips the corners that are no longer in the way, and recovers if the next is out of sight.
 * A point in a gate counts as reached within `tolerance`. */
void route_follow(route *self, const visibility_graph *graph, const exit_paths *out, point from,
                  double tolerance);

/* Makes the agent pass its next corner at a distance, so that a crowd uses a passage's width.
 * `place` runs from 0 at the stream's left to 1 at its right. */
void route_keep_lane(route *self, const visibility_graph *graph, point from, double place);

static inline point route_aim(const route *self, const visibility_graph *graph)
{
    if (self->next == NO_CORNER)
        return self->goal;
    return self->lane > 0 ? point_along(graph->at[self->next], graph->gate[self->next], self->lane)
                          : graph->at[self->next];
}
