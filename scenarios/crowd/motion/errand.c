#include "scenarios/crowd/motion/errand.h"

#include "scenarios/crowd/crowd.h"

enum { AT_HOME = -1, EXIT_TOLERANCE = METRE / 100, WIDEST_BOX = 100 * METRE };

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

static point start_of(const group *kind, int64_t index, int64_t count, dice roll)
{
    if (kind->in_rows) {
        const point p = place_in_rows(kind->start->bounds, index, count);
        if (region_holds(kind->start, p))
            return p;
    }
    /* Each agent gets an equal band of the area, which also keeps neighbours close in memory. */
    return region_point(kind->start, ((double)index + roll.first) / (double)count, roll.second);
}

static void set_box(agent *self, box b)
{
    self->x0 = b.x0;
    self->y0 = b.y0;
    self->x1 = b.x1;
    self->y1 = b.y1;
}

static void go_home(agent *self)
{
    self->x = self->aim_x = self->errand.home.x;
    self->y = self->aim_y = self->errand.home.y;
    self->errand.leg = AT_HOME;
    self->errand.route = (route){self->errand.home, NO_CORNER, NO_CORNER, NO_CORNER};
    set_box(self, NO_BOX);
}

agent errand_begin(const script *story, const wave *born, int64_t index)
{
    const group *kind = &g_array_index(story->groups, group, born->group);
    const uint64_t id = (uint64_t)(born->first_id + index);
    const double speed = chance_draw(&kind->speed, dice_roll(story->seed, FOR_SPEED, id, 0));
    const double weight = chance_draw(&kind->weight, dice_roll(story->seed, FOR_WEIGHT, id, 0));
    const point home = start_of(kind, index, born->count, dice_roll(story->seed, FOR_START, id, 0));
    agent self = {.id = id,
                  .weight = (uint32_t)weight,
                  .speed = (float)(speed * METRE * CROWD_TICK_S),
                  .errand = {.group = born->group, .home = home}};
    go_home(&self);
    return self;
}

static point goal_of(const script *story, const group *kind, const agent *self)
{
    const errand *task = &self->errand;
    const leg *next = &g_array_index(kind->legs, leg, task->leg);
    if (!next->place) {
        const point shifted = {task->route.goal.x + next->shift.x,
                               task->route.goal.y + next->shift.y};
        return region_nearest(story->anywhere, shifted);
    }
    const uint64_t turn = (uint64_t)task->lap * kind->legs->len + (uint64_t)task->leg;
    const dice roll = dice_roll(story->seed, FOR_GOAL, self->id, turn);
    return region_point(next->place, roll.first, roll.second);
}

static bool past_last_goal(const group *kind, const errand *task)
{
    return task->leg == (int32_t)kind->legs->len;
}

static progress start_next_leg(const script *story, const group *kind, agent *self)
{
    errand *task = &self->errand;
    const point here = {self->x, self->y};
    task->leg++;
    if (past_last_goal(kind, task))
        switch (kind->ending) {
        case ENDING_STOP:
            self->speed = 0;
            return PROGRESS_WALKS;
        case ENDING_EXIT:
            route_plan(&task->route, story->graph, kind->way_out, here);
            return PROGRESS_WALKS;
        case ENDING_RESTART:
            task->lap++;
            go_home(self);
            return PROGRESS_JUMPED;
        case ENDING_LOOP:
            task->lap++;
            task->leg = 0;
        }
    task->route.goal = goal_of(story, kind, self);
    /* Only a shifted goal can be out of reach: the others were checked with the file. */
    if (!route_plan(&task->route, story->graph, NULL, here))
        task->route.goal = here;
    return PROGRESS_WALKS;
}

progress errand_review(const script *story, agent *self, double tolerance)
{
    errand *task = &self->errand;
    const group *kind = &g_array_index(story->groups, group, task->group);
    const point here = {self->x, self->y};
    if (task->leg != AT_HOME && self->speed > 0)
        route_follow(&task->route, story->graph, past_last_goal(kind, task) ? kind->way_out : NULL,
                     here);
    const bool arrived =
        task->route.next == NO_CORNER && distance_between(here, task->route.goal) <= tolerance;
    if ((task->leg == AT_HOME || arrived) && !past_last_goal(kind, task) &&
        start_next_leg(story, kind, self) == PROGRESS_JUMPED)
        return PROGRESS_JUMPED;

    const point aim = route_aim(&task->route, story->graph);
    double ahead = self->speed > 0 ? distance_between(here, aim) : INFINITY;
    if (past_last_goal(kind, task) && kind->way_out) {
        const double to_exit = distance_between(here, region_nearest(kind->way_out->exit, here));
        if (to_exit <= EXIT_TOLERANCE)
            return PROGRESS_LEFT;
        ahead = MIN(ahead, to_exit);
    }
    self->aim_x = aim.x;
    self->aim_y = aim.y;
    set_box(self, walls_free_box(story->graph->walls, here, (int32_t)MIN(ahead / 2, WIDEST_BOX)));
    return PROGRESS_WALKS;
}
