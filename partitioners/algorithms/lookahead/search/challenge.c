/* Parcels that move one by one never turn a border, and cannot sort ranks that are well mixed or
 * drawn out by a flow. A fresh layout does all that. */
#include <math.h>

#include "partitioners/algorithms/lookahead/search/plan.h"

enum { SWEEPS = 3 };

/* The better of two noisy estimates flatters, so a rival must save more than its migrations. */
static const double MARKUP = 1.4;

static double cost_of_first_step(const plan *self)
{
    double movers = 0;
    for (size_t p = 0; p < self->ahead->parcels.count; p++) {
        const parcel *each = &self->ahead->parcels.at[p];
        movers += each->route.rank[0] != each->home ? each->movers : 0;
    }
    return self->toll[0] * movers;
}

/* A layout outlasts the horizon. So, as when choosing between renting and buying, it also wins once
 * its like would have saved as much so far. */
bool plan_challenge(plan *self, const int *rival, double ticks_waited, double *regret,
                    arena *memory)
{
    parcel *parcels = self->ahead->parcels.at;
    const size_t count = self->ahead->parcels.count;
    itinerary *kept = ARENA_NEW(memory, itinerary, count);
    if (!kept)
        return false;
    const double present = plan_cost(self);
    for (size_t p = 0; p < count; p++) {
        kept[p] = parcels[p].route;
        plan_reroute(self, &parcels[p], itinerary_staying(rival[parcels[p].item]));
    }
    plan_improve(self, SWEEPS, memory);
    const double moving = cost_of_first_step(self);
    const double saving = present - (plan_cost(self) - moving);
    /* Not by the discounted ticks, or a saving that fades at once would count as lasting. */
    *regret = fmax(0, *regret + saving * ticks_waited / self->ahead->times.ahead[MOMENTS - 1]);
    if (saving > 0 && fmax(saving, *regret) > MARKUP * moving) {
        *regret = 0;
        return true;
    }
    for (size_t p = 0; p < count; p++)
        plan_reroute(self, &parcels[p], kept[p]);
    return false;
}
