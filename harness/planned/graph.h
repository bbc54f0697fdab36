/* A graph whose vertices have work in each phase, and whose edges cost something if they are cut.
 */
#pragma once

#include <glib.h>

#include "harness/planned/peak.h"
#include "partitioners/crowdcut.h"

typedef struct work_graph {
    int count;
    phases *work;
    int *start, *neighbour; /* sparse rows, with each edge at both of its ends */
    float *weight;
} work_graph;

typedef struct graph_edge {
    int a, b;
    float weight;
} graph_edge;

/* Without work as yet. Each edge is listed once. */
work_graph work_graph_create(int count, const graph_edge *edges, size_t edge_count);
void work_graph_clear(work_graph *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(work_graph, work_graph_clear)

/* Merges the vertices of each group, which count from 0, and drops those in CROWDCUT_NONE. */
work_graph work_graph_contract(const work_graph *self, const int *group, int groups);

/* A vertex's work over the whole pilot. */
float work_graph_size(const work_graph *self, const phases *ticks, int vertex);

/* METIS cuts it into parts whose sizes are at most `slack` above the mean. */
crowdcut_status work_graph_cut(const work_graph *self, const phases *ticks, int parts, double slack,
                               uint64_t seed, int *part, crowdcut_error *err);
