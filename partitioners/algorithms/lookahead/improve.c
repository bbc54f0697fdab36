/* One parcel's cheapest itinerary is a shortest path through (moment, rank), found as by Viterbi.
 */
#include <math.h>
#include <string.h>

#include "partitioners/algorithms/lookahead/plan.h"
#include "partitioners/algorithms/shared/random.h"
#include "partitioners/core/simd.h"

enum { MAX_OPTIONS = 24 };

/* A rank that the parcel might join. */
typedef struct option {
    float shared[MOMENTS]; /* the part of the parcel's sight that the rank pays for anyway */
    float cost[MOMENTS];
    int rank;
} option;

/* at[0] takes what does not fit, and at[1] is the parcel's home. */
typedef struct options {
    option at[MAX_OPTIONS];
    int count;
    float sight[MOMENTS]; /* all agents in the places that the parcel sees */
} options;

static inline option *option_for(const plan *self, options *list, int rank)
{
    if (self->option_of_rank[rank] == 0 && list->count < MAX_OPTIONS) {
        self->option_of_rank[rank] = list->count;
        list->at[list->count++] = (option){.rank = rank};
    }
    return &list->at[self->option_of_rank[rank]];
}

/* In truth the last parcel to see a net pays for all of it and the others for nothing, which gives
 * none of several strays a reason to leave. So each pays by its share of the rank's seers: in
 * proportion for the part `blur`, and by the square for the rest. */
static inline void look_around(const plan *self, parcel *each, float blur, options *list)
{
    bool contested = false;
    for (int p = each->pins.first; p < each->pins.end; p++) {
        const pin sight = self->ahead->pins.at[p];
        const account seen = self->accounts[sight.net];
        list->sight[seen.moment] += seen.crowd;
        for (int s = seen.stakes.first; s < seen.stakes.end; s++) {
            const stake held = self->stakes[s];
            const float joining = (float)(held.rank != each->route.rank[seen.moment]);
            contested |= (joining > 0) & (seen.moment <= MIDWAY);
            const float share = sight.seers / (held.seers + joining * sight.seers);
            option_for(self, list, held.rank)->shared[seen.moment] +=
                seen.crowd * (1 - share * (blur + (1 - blur) * share));
        }
    }
    each->contested = contested;
    for (int f = each->flows.first; f < each->flows.end; f++) {
        const flow link = self->ahead->flows.at[f];
        const int16_t *other = self->ahead->parcels.at[link.parcel].route.rank;
        for (int m = 0; m < MOMENTS; m++)
            option_for(self, list, other[m])->cost[m] -=
                link.rate * self->toll[0] * self->ahead->times.ticks[m];
    }
}

static inline void price_option(const plan *self, const parcel *each, const float *sight,
                                option *priced)
{
    const burden *bearer = &self->burdens[priced->rank];
#pragma omp simd
    for (int m = 0; m < MOMENTS; m++) {
        const float there = each->route.rank[m] == priced->rank ? 1 : 0;
        const float load = bearer->load[m] - there * each->load[m];
        const float halo = sight[m] - priced->shared[m] - each->agents[m];
        const float excess = tariff_excess(&self->halo, m, bearer->halo[m] + (0.5F - there) * halo);
        priced->cost[m] += tariff_charge(&self->load, m, load + each->load[m]) -
                           tariff_charge(&self->load, m, load) +
                           2 * self->halo.gain[m] * excess * halo;
    }
}

static inline itinerary cheapest_route(const plan *self, const parcel *each, options *list)
{
    int best[MOMENTS];
    float changing[MOMENTS]; /* the cost from a moment on, after changing to its best option */
    for (int m = MOMENTS - 1; m >= 0; m--) {
        float least = INFINITY;
        best[m] = 1;
        for (int o = 1; o < list->count; o++) {
            float *cost = list->at[o].cost;
            if (m + 1 < MOMENTS)
                cost[m] += cost[m + 1] < changing[m + 1] ? cost[m + 1] : changing[m + 1];
            best[m] = cost[m] < least ? o : best[m];
            least = cost[m] < least ? cost[m] : least;
        }
        changing[m] = least + self->toll[m] * each->movers[m];
    }
    itinerary route;
    for (int m = 0, o = 1; m < MOMENTS; m++) {
        o = list->at[o].cost[m] > changing[m] ? best[m] : o;
        route.rank[m] = (int16_t)list->at[o].rank;
    }
    return route;
}

/* Tells whether the parcel is worth another look: it moved, or other ranks are near. */
VECTORISED static bool improve(plan *self, parcel *each, float blur)
{
    options list;
    list.at[0] = (option){0};
    list.count = 1;
    memset(list.sight, 0, sizeof list.sight);
    option_for(self, &list, each->home);
    for (int m = 0; m < MOMENTS; m++)
        option_for(self, &list, each->route.rank[m]);
    const int drawn = random_below(self->random, self->ranks);
    if (self->burdens[drawn].load[0] < self->burdens[self->idlest].load[0])
        self->idlest = drawn;
    look_around(self, each, blur, &list);
    const bool has_neighbours = list.count > 2;
    option_for(self, &list, self->idlest);
    for (int o = 1; o < list.count; o++) {
        price_option(self, each, list.sight, &list.at[o]);
        self->option_of_rank[list.at[o].rank] = 0;
    }
    const itinerary route = cheapest_route(self, each, &list);
    if (memcmp(&route, &each->route, sizeof route) == 0)
        return has_neighbours;
    plan_reroute(self, each, route);
    return true;
}

static void swap(int *a, int *b)
{
    const int kept = *a;
    *a = *b;
    *b = kept;
}

void plan_improve(plan *self, int *parcels, int count, int sweeps)
{
    for (int i = 1; i < count; i++)
        swap(&parcels[i], &parcels[random_below(self->random, i + 1)]);
    for (int left = sweeps - 1; left >= 0; left--) {
        const float blur = 0.1F + 0.08F * (float)left;
        int restless = 0;
        for (int i = 0; i < count; i++)
            if (improve(self, &self->ahead->parcels.at[parcels[i]], blur))
                swap(&parcels[restless++], &parcels[i]);
        count = restless;
    }
}

void plan_improve_all(plan *self, int sweeps, arena *memory)
{
    const int count = (int)self->ahead->parcels.count;
    int *parcels = ARENA_NEW(memory, int, count);
    if (!parcels)
        return;
    for (int p = 0; p < count; p++)
        parcels[p] = p;
    plan_price(self);
    plan_improve(self, parcels, count, sweeps);
}
