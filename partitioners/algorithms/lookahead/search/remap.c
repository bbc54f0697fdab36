/* Scratch-remap repartitioning. Vertices that move one by one never turn a border, and cannot sort
 * ranks that are well mixed or drawn out by a flow. A fresh layout does all that. */
#include <math.h>

#include "partitioners/algorithms/lookahead/constants.h"
#include "partitioners/algorithms/lookahead/search/plan.h"

enum { SWEEPS = 3 };

void plan_adopt(plan *self, const int *rank)
{
    for (vertex *each = self->graph->vertices.at;
         each < self->graph->vertices.at + self->graph->vertices.count; each++)
        plan_move(self, each, schedule_staying(rank[each->item]));
}

/* A layout outlasts the horizon. So, as when choosing between renting and buying, it also wins once
 * its like would have saved as much so far. */
bool plan_remap(plan *self, const int *rival, double ticks_waited, double *regret, arena *memory)
{
    vertex *vertices = self->graph->vertices.at;
    const size_t count = self->graph->vertices.count;
    schedule *kept = ARENA_NEW(memory, schedule, count);
    if (!kept)
        return false;
    const double present = plan_cost(self);
    for (size_t p = 0; p < count; p++)
        kept[p] = vertices[p].path;
    plan_adopt(self, rival);
    const plan limits = *self;
    self->allowance = INFINITY;
    plan_refine(self, SWEEPS, memory);
    self->allowance = limits.allowance;
    const double moving = self->move_cost[0] * self->migrants;
    const double saving = present - (plan_cost(self) - moving);
    double ticks = 0;
    for (int m = 0; m < STAGES; m++)
        ticks += self->graph->times.ticks[m];
    /* Flows between sectors last, but agents soon mix again. */
    const bool lasts = self->graph->flows.count > 0;
    *regret = fmax(0, *regret + saving * ticks_waited /
                                    (lasts ? ticks : self->graph->times.ahead[STAGES - 1]));
    if (saving > 0 && (self->migrants <= self->allowance ? fmax(saving, *regret) : *regret) >
                          MARKUP_REMAP * moving) {
        *regret = 0;
        return true;
    }
    for (size_t p = 0; p < count; p++)
        plan_move(self, &vertices[p], kept[p]);
    return false;
}
