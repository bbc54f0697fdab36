/* Each sector's agents, load and sight, kept up to date from a tracker's changes. One census serves
 * every run on the same movement and grid. */
#pragma once

#include "partitioners/core/pairs.h"
#include "partitioners/core/tracker.h"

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

crowdcut_status census_create(int sectors, census **out, crowdcut_error *err);
void census_destroy(census *self);

crowdcut_status census_advance(census *self, const tracked_frame *tracked, crowdcut_error *err);

/* Adds the agents that changed sector to `arrivals`, which each run keeps between its calls. */
crowdcut_status census_count_arrivals(const tracked_frame *tracked, pairs *arrivals,
                                      crowdcut_error *err);

/* The view that algorithms get. It borrows from both arguments. */
crowdcut_status census_view(const census *self, pairs *arrivals, crowdcut_census *out,
                            crowdcut_error *err);
