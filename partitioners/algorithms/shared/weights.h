/* Weights that the peer libraries can digest. */
#pragma once

#include "partitioners/algorithms/shared/graph.h"

/* The ranks, or the items with any load if those are fewer. */
int count_usable_parts(const crowdcut_call *call);

/* The load at which an item fills one of these parts. Heavier ones can count as that, since no cut
 * shares them out, and they make METIS and Zoltan misbehave. */
double fullest_load(const crowdcut_items *items, int parts);

/* The graph of sectors for METIS and Scotch, whose 32-bit sums overflow silently. */
typedef struct weighted_graph {
    int vertex_count;
    int parts; /* usable ones */
    int *start, *sector;
    int *vertex_weight, *edge_weight; /* all above 0 */
    double edge_unit;                 /* the weight of an edge that stands for one agent */
    crowdcut_rows seen_by;
} weighted_graph;

#define CORNERS_PARAM(initial)                                                                     \
    {                                                                                              \
        "corners", CROWDCUT_PARAM_INTEGER, initial, 0, 1, "0/1",                                   \
            "1 counts sight across corners, which makes slanting borders as cheap as straight "    \
            "ones"                                                                                 \
    }

/* The edges weigh about `edge_budget` in all, or less. Empty if `memory` fails. */
weighted_graph weighted_graph_build(const crowdcut_call *call, bool corners, double edge_budget,
                                    arena *memory);
