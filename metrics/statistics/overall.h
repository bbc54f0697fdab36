/* Comparisons across sources. */
#pragma once

#include "metrics/statistics/case.h"

/* Combines the series that have a leader in every case, rank count by rank count, into a series of
 * judged cases, named after their number and `noun`. These hold the configurations that all have.
 * NULL if there are fewer than two such series, or they differ in their rank counts, or if
 * they share no configuration that finished. */
GPtrArray *overall_create(const GPtrArray *all, const char *noun);

/* The performance profile (Dolan and Moré, 2002) of a configuration of an overall case: an
 * ascending array of double with an element for each source and seed, which is its tick time over
 * the shortest at its level. A failed run gives INFINITY. */
GArray *overall_profile(const study_case *overall, const configuration *one);
