/* Prices, and the formula that turns counts into overhead. */
#pragma once

#include "partitioners/crowdcut.h"

/* The default: a rough fit to the simulator in Thiel's thesis. */
#define COSTS_WALKSIM                                                                              \
    {                                                                                              \
        .halo = 0.25, .migration = 400, .operation = 4e-5                                          \
    }

/* The prices in a unit of which an agent step has `factor`. */
crowdcut_costs costs_scaled(const crowdcut_costs *costs, double factor);

/* What slows a stretch of ticks down. A rank's work is its load, and its pairs at their price. */
typedef struct cost_counts {
    double mean_work, max_work, max_halo, max_subscribed, max_messages; /* summed over the ticks */
    double migrations, calls, operations, subscriptions, handovers;
    double due_work; /* the mean work of the ticks on which a call was due */
} cost_counts;

/* Fractions of the time that even work and free communication would take. */
typedef struct overhead_parts {
    double imbalance, halo, sector, message, migration, call, subscription, handover;
} overhead_parts;

/* All zero where nobody was present. */
overhead_parts costs_apply(const crowdcut_costs *costs, const cost_counts *counts, int ranks);

double overhead_total(const overhead_parts *parts);
