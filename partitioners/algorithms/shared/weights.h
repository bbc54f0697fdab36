/* The graph of sectors in the 32-bit weights of METIS and Scotch, whose sums overflow silently. */
#pragma once

#include "partitioners/algorithms/shared/graph.h"

typedef struct weighted_graph {
    int vertex_count;
    int parts; /* the ranks, or the occupied sectors if those are fewer */
    int *start, *sector;
    int *vertex_weight, *edge_weight; /* all above 0 */
    double edge_unit;                 /* the weight of an edge that stands for one agent */
} weighted_graph;

/* The edges weigh about `edge_budget` in all, or less. Empty if `memory` fails. */
weighted_graph weighted_graph_build(const crowdcut_call *call, double edge_budget, arena *memory);
