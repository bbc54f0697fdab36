/* Each sector's agents, load and sight, which a tracker keeps up to date. */
#pragma once

#include "partitioners/core/memory.h"
#include "partitioners/core/pairs.h"

/* The first agent in `from` began to see `to` (+1), or the last one ceased to (-1). */
typedef struct sight_change {
    int from, to, sign;
} sight_change;

typedef struct census {
    int64_t *agents, *load; /* by sector */
    pairs *sees;
    VECTOR(sight_change) sight_changes; /* in the latest frame, in order */
    arena memory;
} census;

/* Release with census_release, even on failure. */
crowdcut_status census_init(census *self, int sectors, crowdcut_error *err);
void census_release(census *self);

/* Adds (+1) or removes (-1) an agent in `from` as one who sees these. False if memory ran out. */
bool census_see(census *self, int from, const int *seen, int count, int sign);

/* The view that algorithms get. It borrows from both arguments. */
crowdcut_status census_view(const census *self, pairs *arrivals, crowdcut_census *out,
                            crowdcut_error *err);
