/* Shortest ways round the walls, to a point or to the nearest part of an exit. */
#pragma once

#include "scenarios/crowd/terrain/corners.h"

/* An exit, with the way to it from every corner. */
typedef struct way_out {
    const region *exit;
    signpost posts[];
} way_out;

/* All that an agent remembers of its way. The corners between follow from signposts. */
typedef struct route {
    point goal;
    int32_t next, last; /* corners; `next` is NO_CORNER once the goal is in sight */
    int32_t corner;     /* the latest that it has headed for */
} route;

/* The caller releases the result with g_free. */
way_out *way_out_create(const corners *graph, const region *exit);

/* Finds the way to `out`, or to self->goal if that is NULL. False if there is none. */
bool route_plan(route *self, const corners *graph, const way_out *out, point from);

/* Skips the corners that are no longer in the way, and recovers if the next is out of sight. */
void route_follow(route *self, const corners *graph, const way_out *out, point from);

static inline point route_aim(const route *self, const corners *graph)
{
    return self->next == NO_CORNER ? self->goal : graph->at[self->next];
}
