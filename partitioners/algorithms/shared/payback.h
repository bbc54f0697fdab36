/* How a repartitioner weighs moving an agent against having it in a halo. */
#pragma once

#include <math.h>

#include "partitioners/crowdcut.h"

#define PAYBACK_PARAM                                                                              \
    {                                                                                              \
        "payback", CROWDCUT_PARAM_REAL, 2000, 1, 1e9, "500/2000/8000",                             \
            "ticks within which the halo saved must repay a migration"                             \
    }

/* The price of a migration, if an agent in a halo for that long costs 1. The bounds keep it finite
 * and above 0 when either is free. */
static inline double migration_in_halos(const crowdcut_costs *costs, double payback_ticks)
{
    if (costs->migration >= 1e3 * costs->halo * payback_ticks)
        return 1e3;
    return fmax(1e-3, costs->migration / (costs->halo * payback_ticks));
}
