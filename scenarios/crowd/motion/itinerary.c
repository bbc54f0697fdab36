#include "scenarios/crowd/motion/itinerary.h"

enum {
    AT_START = -1,
    EXIT_TOLERANCE = METRE / 100,
    GOAL_TOLERANCE = METRE / 20,
    WIDEST_BOX = 100 * METRE
};

static point place_in_rows(box b, int64_t index, int64_t count)
{
    const double width = b.x1 - b.x0 + 1;
    const double height = b.y1 - b.y0 + 1;
    const int64_t fitting = llround(sqrt((double)count * width / height));
    const int64_t columns = CLAMP(fitting, 1, count);
    const int64_t rows = (count + columns - 1) / columns;
    const int64_t row = index / columns;
    return point_near(b.x0 + ((double)(index % columns) + 0.5) * (width - 1) / (double)columns,
                      b.y0 + ((double)row + 0.5) * (height - 1) / (double)rows);
}

static point start_of(const group *kind, int64_t index, int64_t count, uniform_pair random)
{
    if (kind->in_rows) {
        const point p = place_in_rows(kind->start->bounds, index, count);
        if (region_holds(kind->start, p))
            return p;
    }
    /* Each agent gets an equal band of the area, which also keeps neighbours close in memory. */
    return region_point(kind->start, ((double)index + random.first) / (double)count, random.second);
}

static void set_box(agent *self, box b)
{
    self->x0 = b.x0;
    self->y0 = b.y0;
    self->x1 = b.x1;
    self->y1 = b.y1;
}

static void move_to_start(agent *self)
{
    self->x = self->aim_x = self->itinerary.start.x;
    self->y = self->aim_y = self->itinerary.start.y;
    self->itinerary.leg = AT_START;
    self->itinerary.route = (route){self->itinerary.start, NO_CORNER, NO_CORNER, NO_CORNER, 0};
    set_box(self, NO_BOX);
}

agent itinerary_begin(const crowd_spec *spec, const wave *batch, int64_t index)
{
    const group *kind = &g_array_index(spec->groups, group, batch->group);
    const uint64_t id = (uint64_t)(batch->first_id + index);
    const double speed =
        distribution_draw(&kind->speed, random_pair(spec->seed, STREAM_SPEED, id, 0));
    const double weight =
        distribution_draw(&kind->weight, random_pair(spec->seed, STREAM_WEIGHT, id, 0));
    const point start =
        start_of(kind, index, batch->count, random_pair(spec->seed, STREAM_START, id, 0));
    agent self = {.id = id,
                  .weight = (uint32_t)weight,
                  .speed = (float)(speed * METRE * CROWD_TICK_S),
                  .itinerary = {.group = batch->group, .start = start}};
    move_to_start(&self);
    return self;
}

static point goal_of(const crowd_spec *spec, const group *kind, const agent *self)
{
    const itinerary *plan = &self->itinerary;
    const leg *next = &g_array_index(kind->legs, leg, plan->leg);
    if (!next->place) {
        const point shifted = {plan->route.goal.x + next->shift.x,
                               plan->route.goal.y + next->shift.y};
        return region_nearest(spec->anywhere, shifted);
    }
    const uint64_t turn = (uint64_t)plan->lap * kind->legs->len + (uint64_t)plan->leg;
    const uniform_pair random = random_pair(spec->seed, STREAM_GOAL, self->id, turn);
    return region_point(next->place, random.first, random.second);
}

static bool past_last_goal(const group *kind, const itinerary *plan)
{
    return plan->leg == (int32_t)kind->legs->len;
}

static progress start_next_leg(const crowd_spec *spec, const group *kind, agent *self)
{
    itinerary *plan = &self->itinerary;
    const point here = {self->x, self->y};
    plan->leg++;
    if (past_last_goal(kind, plan))
        switch (kind->ending) {
        case ENDING_STOP:
            self->speed = 0;
            return PROGRESS_WALKS;
        case ENDING_EXIT:
            route_plan(&plan->route, spec->graph, kind->exit_paths, here);
            return PROGRESS_WALKS;
        case ENDING_RESTART:
            plan->lap++;
            move_to_start(self);
            return PROGRESS_JUMPED;
        case ENDING_LOOP:
            plan->lap++;
            plan->leg = 0;
        }
    plan->route.goal = goal_of(spec, kind, self);
    /* Only a shifted goal can be out of reach: the others were checked with the file. */
    if (!route_plan(&plan->route, spec->graph, NULL, here))
        plan->route.goal = here;
    return PROGRESS_WALKS;
}

progress itinerary_update(const crowd_spec *spec, agent *self, double pressure)
{
    /* In a crowd, not everyone can stand on the same point, least of all for good. */
    double tolerance = GOAL_TOLERANCE + METRE * MIN(pressure, CROWD_RANGE_M);
    itinerary *plan = &self->itinerary;
    const group *kind = &g_array_index(spec->groups, group, plan->group);
    const point here = {self->x, self->y};
    if (plan->leg != AT_START && self->speed > 0)
        route_follow(&plan->route, spec->graph,
                     past_last_goal(kind, plan) ? kind->exit_paths : NULL, here, tolerance);
    if (kind->ending == ENDING_STOP && plan->leg + 1 == (int32_t)kind->legs->len)
        tolerance = MIN(tolerance * (1 + pressure), NEAR_AIM);
    const bool arrived =
        plan->route.next == NO_CORNER && distance_between(here, plan->route.goal) <= tolerance;
    if ((plan->leg == AT_START || arrived) && !past_last_goal(kind, plan) &&
        start_next_leg(spec, kind, self) == PROGRESS_JUMPED)
        return PROGRESS_JUMPED;

    if (self->contact > 0 && plan->route.next != NO_CORNER && plan->route.lane == 0)
        route_keep_lane(&plan->route, spec->graph, here,
                        random_pair(spec->seed, STREAM_LANE, self->id, 0).first);
    const point aim = route_aim(&plan->route, spec->graph);
    double ahead = self->speed > 0 ? distance_between(here, aim) : INFINITY;
    if (past_last_goal(kind, plan) && kind->exit_paths) {
        const double to_exit = distance_between(here, region_nearest(kind->exit_paths->exit, here));
        if (to_exit <= EXIT_TOLERANCE)
            return PROGRESS_LEFT;
        ahead = MIN(ahead, to_exit);
    }
    self->aim_x = aim.x;
    self->aim_y = aim.y;
    set_box(self, walls_free_box(spec->graph->walls, here, (int32_t)MIN(ahead / 2, WIDEST_BOX)));
    return PROGRESS_WALKS;
}
