/* Parcels that move one by one never turn a border, and cannot sort ranks that are well mixed. A
 * fresh layout does both. */
#include "partitioners/algorithms/lookahead/search/plan.h"

enum { SWEEPS = 3 };

/* The better of two noisy estimates flatters, so the rival must repay its migrations with this
 * much to spare. */
static const double MARGIN = 0.4;

bool plan_challenge(plan *self, const int *rival, arena *memory)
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
    double movers = 0;
    for (size_t p = 0; p < count; p++)
        movers += parcels[p].route.rank[0] != parcels[p].home ? parcels[p].movers : 0;
    if (plan_cost(self) + MARGIN * self->toll[0] * movers < present)
        return true;
    for (size_t p = 0; p < count; p++)
        plan_reroute(self, &parcels[p], kept[p]);
    return false;
}
