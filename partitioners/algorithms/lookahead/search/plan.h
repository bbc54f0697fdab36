/* What the vertices' schedules would cost, kept up to date as they change. With t_s the discounted
 * ticks of stage s, and smax a smooth maximum over the ranks, the search minimises
 *
 *   sum over s of  t_s (smax load + h smax halo) + (m / K) migrations before s.
 *
 * A rank's halo is the weight of the nets that it has pins in (the connectivity metric). */
#pragma once

#include "partitioners/algorithms/lookahead/forecast/hypergraph.h"

/* A smooth stand-in for the busiest rank's amount: each rank pays gain * (amount - floor)^2. */
typedef struct penalty {
    float floor[STAGES], gain[STAGES];
} penalty;

typedef struct part_load {
    float load[STAGES], halo[STAGES];
} part_load;

/* How many of a rank's items see a net. */
typedef struct pin_count {
    int rank;
    int pins;
} pin_count;

typedef struct plan {
    hypergraph *graph;
    int ranks, ranks_used; /* fewer where the others are meant to be idle */
    float halo_price, mean_agents;
    float heaviest[STAGES];     /* item, which some rank must carry */
    float move_cost[STAGES];    /* what a migration just before a stage adds to the slowest rank */
    double migration_cost;      /* of all that are planned, up to a constant */
    double migrants, allowance; /* of the first step, and how many the budget allows */
    bool is_short;              /* the allowance has refused a move */
    penalty load, halo;
    part_load *parts; /* by rank */
    pin_count *pin_counts;
    int64_t work; /* pins and pin_counts handled so far */
    uint64_t *random;
} plan;

/* Usable unless `memory` fails. */
plan plan_create(hypergraph *graph, const crowdcut_setup *setup, double surcharge, double credit,
                 uint64_t *random, arena *memory);

/* Fits the penalties to the parts as they now are. */
void plan_price(plan *self);

void plan_move(plan *self, vertex *moved, schedule path);

/* A rank's charges, in agent steps. */
double plan_rank_cost(const plan *self, int rank);

/* For comparing plans: the whole horizon's cost up to a constant. Fits the penalties first. */
double plan_cost(plan *self);

/* Whether the budget allows the vertex that first step. */
static inline bool plan_affords(plan *self, const vertex *each, int rank)
{
    const bool affords = rank == each->home || each->path.rank[0] != each->home ||
                         each->migrants == 0 || self->migrants + each->migrants <= self->allowance;
    self->is_short |= !affords;
    return affords;
}

static inline float penalty_excess(const penalty *self, int stage, float amount)
{
    return amount > self->floor[stage] ? amount - self->floor[stage] : 0;
}

static inline float penalty_charge(const penalty *self, int stage, float amount)
{
    const float excess = penalty_excess(self, stage, amount);
    return self->gain[stage] * excess * excess;
}

/* ---- The search, from small moves to large ones. `memory` fails if it runs out. ---- */

/* Gives each vertex in turn its cheapest schedule while the others keep theirs, and repeats that
 * with those who might still change. */
void plan_refine(plan *self, int sweeps, arena *memory);

/* Lets idle ranks take over compact pieces of busy ones, wherever those are. */
void plan_rebalance(plan *self, arena *memory);

/* Has every vertex stay on its rank in an assignment of the items. */
void plan_adopt(plan *self, const int *rank);

/* Switches to a rival assignment of the items if that, once improved, is cheaper. Tells whether it
 * did. `regret` adds up what the rivals before it would have saved. */
bool plan_remap(plan *self, const int *rival, double ticks_waited, double *regret, arena *memory);
