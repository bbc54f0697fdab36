/* Prices, and the formula that turns counts into overhead. */
#pragma once

#include "partitioners/crowdcut.h"

/* The default: a rough fit to the simulator in Thiel's thesis. */
#define COSTS_WALKSIM                                                                              \
    {                                                                                              \
        .halo = 0.25, .migration = 400                                                             \
    }

/* What slows a stretch of ticks down. The first five are summed over its ticks. */
typedef struct cost_counts {
    double mean_load, max_load, max_halo, max_subscribed, max_messages;
    double migrations, calls;
} cost_counts;

/* Fractions of the time that even load and free communication would take. */
typedef struct overhead_parts {
    double imbalance, halo, sector, message, migration, call;
} overhead_parts;

/* All zero where nobody was present. */
overhead_parts costs_apply(const crowdcut_costs *costs, const cost_counts *counts, int ranks);

double overhead_total(const overhead_parts *parts);
