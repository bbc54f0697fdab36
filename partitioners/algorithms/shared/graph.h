/* The graph of who sees whom. The edge from sector a to b weighs b's agents if anyone in a sees b,
 * and the cost of communication is the weight of the edges between ranks. */
#pragma once

#include "partitioners/core/memory.h"
#include "partitioners/crowdcut.h"

/* For each occupied sector, the others from which it is seen. Empty if `memory` fails. */
crowdcut_rows sight_seen_by(const crowdcut_call *call, arena *memory);

/* Each edge is listed at both ends, with the weights of its two directions added. */
typedef struct sight_graph {
    int *start, *sector;
    int64_t *weight;
    int64_t total_weight;
} sight_graph;

/* Also lists neighbours that nobody looks across, with weight 0. Empty if `memory` fails. */
sight_graph sight_graph_build(const crowdcut_call *call, arena *memory);
