/* Comparisons across cases. */
#pragma once

#include "metrics/statistics/case.h"

/* A case whose runs are, seed by seed, geometric means over the cases in which anybody
 * finished. NULL if there are fewer than two of those, or their configurations differ. */
study_case *overall_create(const GPtrArray *all, size_t sources);

/* A performance profile (Dolan and Moré, 2002) for each configuration of the overall case, in their
 * order: an ascending array of double with an element for each case and seed, which is the
 * configuration's tick time over the shortest. A failed or missing run gives INFINITY. */
GPtrArray *overall_profiles(const study_case *overall, const GPtrArray *cases);
