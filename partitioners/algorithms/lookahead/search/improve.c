/* A parcel's cheapest itinerary is a shortest path through (moment, rank), found as by Viterbi. */
#include <math.h>
#include <string.h>

#include "partitioners/algorithms/lookahead/search/plan.h"
#include "partitioners/algorithms/shared/random.h"
#include "partitioners/core/simd.h"

enum { MOST_STAKES = 256 };
enum { SHUFFLED = 1 << 14 }; /* parcels at a time, which fit in the cache */

/* What being on a rank would spare the parcel. */
typedef struct tie {
    float shared[MOMENTS];   /* the part of its sight that the rank pays for anyway */
    float crossers[MOMENTS]; /* agents who would not migrate on their way to or from it */
} tie;

typedef struct option {
    float cost[MOMENTS];
} option;

/* The ranks that a parcel meets, its home first. */
typedef struct company {
    tie *with;   /* by rank, and 0 between parcels */
    int *is_met; /* likewise */
    int *ranks;
    option *priced;
    float sight[MOMENTS]; /* all agents in the places that the parcel sees */
} company;

static inline bool stays_home(const parcel *each)
{
    const itinerary staying = itinerary_staying(each->home);
    return memcmp(&each->route, &staying, sizeof staying) == 0;
}

/* The other ranks' stakes in the nets that the parcel sees. */
static inline int count_others(const outlook *ahead, const parcel *each)
{
    int others = 0;
    for (int p = each->pins.first; p < each->pins.end; p++) {
        const range stakes = ahead->nets.at[ahead->pins.at[p]].stakes;
        others += stakes.end - stakes.first - 1;
    }
    return others;
}

/* Has no branch, which would be mispredicted for every new rank. */
static inline tie *meet(company *met, int *count, int rank)
{
    met->ranks[*count] = rank;
    *count += 1 - met->is_met[rank];
    met->is_met[rank] = 1;
    return &met->with[rank];
}

/* In truth the last parcel to see a net pays for all of it and the others for nothing, which gives
 * none of several strays a reason to leave. So each pays by its share of the rank's seers: in
 * proportion for the part `blur`, and by the square for the rest. Gives the number of ranks met. */
static inline int look_around(plan *self, const parcel *each, float blur, company *met)
{
    const outlook *ahead = self->ahead;
    const int seers = each->items;
    int count = 0;
    meet(met, &count, each->home);
    memset(met->sight, 0, sizeof met->sight);
    for (int p = each->pins.first; p < each->pins.end; p++) {
        const net seen = ahead->nets.at[ahead->pins.at[p]];
        const int m = net_moment(&seen);
        const int own = each->route.rank[m];
        met->sight[m] += seen.crowd;
        /* A place with more than a rank's worth of agents stays shared, whoever leaves. */
        const float room = self->mean_agents / seen.crowd;
        const float hope = room < 1 ? room * blur : blur;
        self->work += seen.stakes.end - seen.stakes.first;
        for (int s = seen.stakes.first; s < seen.stakes.end; s++) {
            const stake held = self->stakes[s];
            const float share = (float)seers / (float)(held.seers + (seers & -(held.rank != own)));
            meet(met, &count, held.rank)->shared[m] +=
                seen.crowd * (1 - share * (hope + (1 - hope) * share));
        }
    }
    for (int f = each->flows.first; f < each->flows.end; f++) {
        const flow link = ahead->flows.at[f];
        for (int m = 0; m < MOMENTS; m++)
            meet(met, &count, ahead->parcels.at[link.parcel].route.rank[m])->crossers[m] +=
                outlook_crossers(ahead, each, link, m);
    }
    return count;
}

/* For as long as a parcel stays about where it is, the first moment's exact sight is a better
 * guide than a later moment's rough one. */
static inline void price(const plan *self, const parcel *each, const company *met, int rank,
                         float *restrict cost)
{
    const float *ticks = self->ahead->times.ahead;
    const burden *bearer = &self->burdens[rank];
    const tie *with = &met->with[rank];
    const float halo_now = met->sight[0] - with->shared[0] - each->agents[0];
#pragma omp simd
    for (int m = 0; m < MOMENTS; m++) {
        const float there = each->route.rank[m] == rank ? 1 : 0;
        const float own = each->agents[m] * each->weight;
        const float load = bearer->load[m] - there * own;
        const float still = 1 / (1 + each->haste * ticks[m] * ticks[m]);
        const float halo =
            still * halo_now + (1 - still) * (met->sight[m] - with->shared[m] - each->agents[m]);
        const float excess = tariff_excess(&self->halo, m, bearer->halo[m] + (0.5F - there) * halo);
        cost[m] = tariff_charge(&self->load, m, load + own) - tariff_charge(&self->load, m, load) +
                  2 * self->halo.gain[m] * excess * halo - self->toll[0] * with->crossers[m];
    }
}

/* What a parcel could save by going back and forth for free. */
static inline float most_saved(const option *home, const option *other)
{
    float saved[MOMENTS];
#pragma omp simd
    for (int m = 0; m < MOMENTS; m++)
        saved[m] = home->cost[m] > other->cost[m] ? home->cost[m] - other->cost[m] : 0;
    for (int half = MOMENTS / 2; half > 0; half /= 2)
        for (int m = 0; m < half; m++)
            saved[m] += saved[m + half];
    return saved[0];
}

/* Prices the ranks met, and keeps the home and those that could repay a migration. */
static inline int list_options(const plan *self, const parcel *each, company *met, int count)
{
    for (int i = 0; i < count; i++) {
        price(self, each, met, met->ranks[i], met->priced[i].cost);
        met->with[met->ranks[i]] = (tie){0};
        met->is_met[met->ranks[i]] = 0;
    }
    const float fewest = each->movers < each->agents[MIDWAY] ? each->movers : each->agents[MIDWAY];
    const float toll = self->toll[MOMENTS - 1] * fewest;
    int kept = 1;
    for (int i = 1; i < count; i++) {
        const bool may_pay = most_saved(&met->priced[0], &met->priced[i]) > toll;
        met->priced[kept] = met->priced[i];
        met->ranks[kept] = met->ranks[i];
        kept += may_pay;
    }
    return kept;
}

static inline itinerary cheapest_route(const plan *self, const parcel *each, company *met,
                                       int count)
{
    int best[MOMENTS];
    float changing[MOMENTS]; /* the cost from a moment on, after changing to its best option */
    for (int m = MOMENTS - 1; m >= 0; m--) {
        float least = INFINITY;
        int cheapest = 0;
        for (int o = 0; o < count; o++) {
            float *cost = met->priced[o].cost;
            if (m + 1 < MOMENTS)
                cost[m] += cost[m + 1] < changing[m + 1] ? cost[m + 1] : changing[m + 1];
            cheapest = cost[m] < least ? o : cheapest;
            least = cost[m] < least ? cost[m] : least;
        }
        best[m] = cheapest;
        changing[m] = least + self->toll[m] * (m > 0 ? each->agents[m] : each->movers);
    }
    itinerary route;
    for (int m = 0, o = 0; m < MOMENTS; m++) {
        o = met->priced[o].cost[m] > changing[m] ? best[m] : o;
        route.rank[m] = (int16_t)met->ranks[o];
    }
    return route;
}

/* Tells whether the parcel is worth another look. */
static inline bool improve(plan *self, parcel *each, float blur, company *met)
{
    const bool is_settled = stays_home(each);
    const int others = count_others(self->ahead, each);
    if (is_settled && others == 0)
        return false;
    /* Where hundreds of ranks mingle, a sample of the parcels keeps the work linear. */
    if (others > MOST_STAKES && random_below(self->random, others) >= MOST_STAKES)
        return false;
    const int options = list_options(self, each, met, look_around(self, each, blur, met));
    if (is_settled && options == 1)
        return false;
    const itinerary route = cheapest_route(self, each, met, options);
    if (memcmp(&route, &each->route, sizeof route) != 0)
        plan_reroute(self, each, route);
    return true;
}

/* The order is random, or neighbours would rush to the same rank. */
__attribute__((flatten)) VECTORISED void plan_improve(plan *self, int sweeps, arena *memory)
{
    int count = (int)self->ahead->parcels.count;
    int *order = ARENA_NEW(memory, int, count);
    company met = {.with = ARENA_NEW(memory, tie, self->ranks),
                   .is_met = ARENA_NEW(memory, int, self->ranks),
                   .ranks = ARENA_NEW(memory, int, self->ranks + 1),
                   .priced = ARENA_NEW(memory, option, self->ranks)};
    if (memory->failed)
        return;
    for (int i = 0; i < count; i++) {
        const int place = i - random_below(self->random, i % SHUFFLED + 1);
        order[i] = order[place];
        order[place] = i;
    }
    for (int left = sweeps - 1; left >= 0; left--) {
        /* Early sweeps clear whole places; in later ones, those who moved in vain go back. */
        const float blur = 0.15F + 0.07F * (float)left;
        plan_price(self);
        int restless = 0;
        for (int i = 0; i < count; i++) {
            order[restless] = order[i];
            restless += improve(self, &self->ahead->parcels.at[order[i]], blur, &met);
        }
        count = restless;
    }
}
