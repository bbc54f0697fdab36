/* What the adapters to METIS, Scotch and Zoltan share. */
#pragma once

#include "partitioners/algorithms/shared/items.h"

/* The ranks, or the items with any load if those are fewer. */
int count_usable_parts(const crowdcut_call *call);

/* The load at which an item fills one of these parts. Heavier ones can count as that, since no cut
 * shares them out, and they make METIS and Zoltan misbehave. */
double load_cap(const crowdcut_call *call, int parts);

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

typedef struct metis_options {
    double slack;
    bool recursive;
    int cuts;
    uint64_t seed;
} metis_options;

/* For at least two parts. */
crowdcut_status metis_partition(weighted_graph *graph, const metis_options *wanted, int *owner,
                                crowdcut_error *err);

#define MARGINS_PARAM                                                                              \
    {                                                                                              \
        "margins", CROWDCUT_PARAM_INTEGER, 1, 0, 1, "0/1",                                         \
            "1 gives each empty sector to the rank of the nearest occupied one"                    \
    }

/* Gives each empty sector to the rank of the occupied one that is the fewest steps away. A cut
 * costs nothing in empty ground, so a graph partitioner lays it anywhere there, even just ahead of
 * a walking crowd. */
crowdcut_status assign_empty_sectors(const crowdcut_call *call, int *owner, crowdcut_error *err);

/* ---- For Scotch and PHG, which weigh the halo against leaving the present partition ---- */

#define PAYBACK_PARAM                                                                              \
    {                                                                                              \
        "payback", CROWDCUT_PARAM_REAL, 2000, 1, 1e9, "500/2000/8000",                             \
            "ticks within which the halo saved must repay a migration"                             \
    }

/* The price of a migration, if an agent in a halo for that long costs 1. The bounds keep it finite
 * and above 0 when either is free. */
double migration_in_halos(const crowdcut_costs *costs, double payback_ticks);

/* Neither library compares its answer with the partition that it was given, so on a crowd that
 * stands still they go round a few equally good ones for ever. This tells whether `proposed` is
 * better by their own aims: first the largest load, down to what `slack` allows, and then the halo
 * plus the migrations at their price. */
bool repartition_pays(const crowdcut_call *call, crowdcut_rows seen_by, double slack,
                      double payback_ticks, const int *present, const int *proposed);
