/* What the parcels' itineraries would cost, kept up to date as they change. */
#pragma once

#include "partitioners/algorithms/lookahead/forecast/outlook.h"

/* A smooth stand-in for the busiest rank's amount: each rank pays gain * (amount - floor)^2. */
typedef struct tariff {
    float floor[MOMENTS], gain[MOMENTS];
} tariff;

typedef struct burden {
    float load[MOMENTS], halo[MOMENTS];
} burden;

/* How many of a rank's items see a net. */
typedef struct stake {
    int rank;
    int seers;
} stake;

typedef struct plan {
    outlook *ahead;
    int ranks;
    float halo_price, mean_agents;
    float heaviest[MOMENTS]; /* item, which some rank must carry */
    float toll[MOMENTS];     /* what a migration just before a moment adds to the slowest rank */
    double migration_cost;   /* of all that are planned, up to a constant */
    tariff load, halo;
    burden *burdens; /* by rank */
    stake *stakes;
    int64_t work; /* pins and stakes handled so far */
    uint64_t *random;
} plan;

/* Usable unless `memory` fails. */
plan plan_create(outlook *ahead, const crowdcut_setup *setup, uint64_t *random, arena *memory);

/* Fits the tariffs to the burdens as they now are. */
void plan_price(plan *self);

void plan_reroute(plan *self, parcel *moved, itinerary route);

/* A rank's charges, in agent steps. */
double plan_rank_cost(const plan *self, int rank);

/* For comparing plans: the whole horizon's cost up to a constant. Fits the tariffs first. */
double plan_cost(plan *self);

/* By the true formula: what the first moment's imbalance and halo add to a tick. */
double plan_overhead(const plan *self);

static inline float tariff_excess(const tariff *self, int moment, float amount)
{
    return amount > self->floor[moment] ? amount - self->floor[moment] : 0;
}

static inline float tariff_charge(const tariff *self, int moment, float amount)
{
    const float excess = tariff_excess(self, moment, amount);
    return self->gain[moment] * excess * excess;
}

/* ---- The search, from small moves to large ones. `memory` fails if it runs out. ---- */

/* Gives each parcel in turn its cheapest itinerary while the others keep theirs, and repeats that
 * with those who might still change. */
void plan_improve(plan *self, int sweeps, arena *memory);

/* Lets idle ranks take over compact pieces of busy ones, wherever those are. */
void plan_relieve(plan *self, arena *memory);

/* Switches to a rival assignment of the items if that, once improved, is cheaper. Tells whether it
 * did. `regret` adds up what the rivals before it would have saved. */
bool plan_challenge(plan *self, const int *rival, double ticks_waited, double *regret,
                    arena *memory);
