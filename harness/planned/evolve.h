/* Searches for the partition of a graph that costs least. */
#pragma once

#include "harness/planned/refine.h"

/* `effort` scales the length of the search. A vertex without any work gets CROWDCUT_NONE. */
crowdcut_status evolve_partition(const graph_problem *problem, double effort, uint64_t seed,
                                 int *part, crowdcut_error *err);
