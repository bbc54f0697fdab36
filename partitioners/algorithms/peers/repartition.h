/* What Scotch and Zoltan's PHG share: both weigh the halo against the cost of leaving the present
 * partition. */
#pragma once

#include "partitioners/crowdcut.h"

#define PAYBACK_PARAM                                                                              \
    {                                                                                              \
        "payback", CROWDCUT_PARAM_REAL, 2000, 1, 1e9, "500/2000/8000",                             \
            "ticks within which the halo saved must repay a migration"                             \
    }

/* The price of a migration, if an agent in a halo for that long costs 1. The bounds keep it finite
 * and above 0 when either is free. */
double migration_in_halos(const crowdcut_costs *costs, double payback_ticks);

/* Neither library compares its answer with the partition that it was given, so on a crowd that
 * stands still they go round a few equally good ones for ever. This tells whether `proposed` is
 * better by their own aims: first the largest load, down to what `slack` allows, and then the halo
 * plus the migrations at their price. */
bool repartition_pays(const crowdcut_call *call, crowdcut_rows seen_by, double slack,
                      double payback_ticks, const int *present, const int *proposed);
