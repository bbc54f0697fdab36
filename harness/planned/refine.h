/* Searches for the partition of a graph that costs least, by annealing on coarser and then finer
 * versions of it. */
#pragma once

#include "harness/planned/graph.h"

/* Its cost is the expected work of the busiest rank, plus the weight of the cut edges. */
typedef struct graph_problem {
    const work_graph *graph;
    peak_model peak;
    int ranks;
} graph_problem;

double refine_cost(const graph_problem *problem, const int *part);

/* One V-cycle, which may leave the partition worse. No edge that `mate` cuts is contracted either,
 * so whatever is better in that partition can be taken over in one move. `mate` may be `part`. */
void refine_cycle(const graph_problem *problem, int *part, const int *mate, uint64_t *random);

/* The whole search, whose length `effort` scales. A vertex without any work gets CROWDCUT_NONE. */
crowdcut_status evolve_partition(const graph_problem *problem, double effort, uint64_t seed,
                                 int *part, crowdcut_error *err);
