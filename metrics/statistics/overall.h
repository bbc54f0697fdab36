/* Comparisons across contests. */
#pragma once

#include "metrics/statistics/summary.h"

/* A contest whose runs are, seed by seed, geometric means over the contests in which anybody
 * finished. NULL if there are fewer than two of those. */
contest *overall_create(summary *self);

/* A performance profile (Dolan and Moré, 2002) for each entrant of the overall contest, in their
 * order: an ascending array of double with an element for each contest and seed, which is the
 * entrant's tick time over the shortest. A failed or missing run gives INFINITY. */
GPtrArray *overall_profiles(const summary *self);
