/* What the parcels' itineraries would cost, kept up to date as they change. */
#pragma once

#include "partitioners/algorithms/lookahead/outlook.h"

/* A smooth stand-in for the busiest rank's amount: each rank pays gain * (amount - floor)^2. */
typedef struct tariff {
    float floor[MOMENTS], gain[MOMENTS];
} tariff;

typedef struct burden {
    float load[MOMENTS], halo[MOMENTS];
} burden;

/* One rank's agents who see a net. */
typedef struct stake {
    int rank;
    float seers;
} stake;

typedef struct account {
    float crowd;
    int moment;
    range stakes;
} account;

typedef struct plan {
    outlook *ahead;
    int ranks;
    float halo_price, mean_agents;
    float load_doubt;    /* how far off a rank's share of the load may be at the horizon */
    double crossings;    /* the cost of the flows between ranks, up to a constant */
    float toll[MOMENTS]; /* what a migration just before each moment adds to the slowest rank */
    tariff load, halo;
    burden *burdens;   /* by rank */
    account *accounts; /* by net */
    stake *stakes;
    int *option_of_rank; /* for plan_improve; 0 between calls */
    int idlest;          /* a rank with little load */
    uint64_t *random;
} plan;

/* Usable unless `memory` fails. */
plan plan_create(outlook *ahead, const crowdcut_setup *setup, uint64_t *random, arena *memory);

/* Fits the tariffs to the burdens as they now are. */
void plan_price(plan *self);

void plan_reroute(plan *self, parcel *moved, itinerary route);

/* The ranks' burdens, the flows, and the migrations of the listed parcels, in agent steps. */
double plan_cost(const plan *self, const int *parcels, int count);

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

/* Gives each listed parcel in turn its cheapest itinerary while the others keep theirs, and repeats
 * that a few times. Reorders the list. */
void plan_improve(plan *self, int *parcels, int count, int sweeps);
void plan_improve_all(plan *self, int sweeps, arena *memory);

/* Deals all parcels out afresh, by recursive bisection. From then on the plan chooses freely where
 * each starts, and keeps it there. */
void plan_start(plan *self, arena *memory);

/* Tries fresh cuts among a few neighbouring ranks at a time, and keeps those that pay. */
void plan_recut(plan *self, int tries, arena *memory);
