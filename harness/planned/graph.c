#include "harness/planned/graph.h"

#include <string.h>

#include "partitioners/algorithms/peers/adapter.h"

/* What all vertices, and all edges, weigh for METIS, whose sums have 32 bits. */
static const double METIS_BUDGET = 1 << 27;

static work_graph allocate(int count, size_t entries)
{
    return (work_graph){count, g_new0(phases, (gsize)count + 1), g_new0(int, (gsize)count + 2),
                        g_new(int, entries + 1), g_new(float, entries + 1)};
}

work_graph work_graph_create(int count, const graph_edge *edges, size_t edge_count)
{
    work_graph self = allocate(count, 2 * edge_count);
    int *next = self.start + 1;
    for (size_t e = 0; e < edge_count; e++) {
        next[edges[e].a + 1]++;
        next[edges[e].b + 1]++;
    }
    for (int v = 0; v < count; v++)
        next[v + 1] += next[v];
    for (size_t e = 0; e < edge_count; e++) {
        const graph_edge edge = edges[e];
        self.weight[next[edge.a]] = self.weight[next[edge.b]] = edge.weight;
        self.neighbour[next[edge.a]++] = edge.b;
        self.neighbour[next[edge.b]++] = edge.a;
    }
    return self;
}

void work_graph_clear(work_graph *self)
{
    g_free(self->work);
    g_free(self->start);
    g_free(self->neighbour);
    g_free(self->weight);
}

work_graph work_graph_contract(const work_graph *self, const int *group, int groups)
{
    work_graph coarse = allocate(groups, (size_t)self->start[self->count]);
    /* Each group's members as a list, and its latest entry in the rows; all count from 1. */
    g_autofree int *first = g_new0(int, (gsize)groups + 1);
    g_autofree int *next = g_new(int, (gsize)self->count);
    g_autofree int *entry = g_new0(int, (gsize)groups + 1);
    for (int v = 0; v < self->count; v++)
        if (group[v] != CROWDCUT_NONE) {
            next[v] = first[group[v]];
            first[group[v]] = v + 1;
        }
    int entries = 0;
    for (int g = 0; g < groups; coarse.start[++g] = entries)
        for (int v = first[g] - 1; v >= 0; v = next[v] - 1) {
            phases_add(&coarse.work[g], &self->work[v], 1);
            for (int e = self->start[v]; e < self->start[v + 1]; e++) {
                const int other = group[self->neighbour[e]];
                if (other == g || other == CROWDCUT_NONE)
                    continue;
                if (entry[other] <= coarse.start[g]) {
                    coarse.neighbour[entries] = other;
                    coarse.weight[entries] = 0;
                    entry[other] = ++entries;
                }
                coarse.weight[entry[other] - 1] += self->weight[e];
            }
        }
    return coarse;
}

float work_graph_size(const work_graph *self, const phases *ticks, int vertex)
{
    phases steps;
    for (int p = 0; p < PHASES; p++)
        steps.at[p] = ticks->at[p] * self->work[vertex].at[p];
    return phases_sum(steps);
}

crowdcut_status work_graph_cut(const work_graph *self, const phases *ticks, int parts, double slack,
                               uint64_t seed, int *part, crowdcut_error *err)
{
    const int entries = self->start[self->count];
    g_autofree int64_t *size = g_new(int64_t, (gsize)self->count + 1);
    g_autofree int *vertex_weight = g_new(int, (gsize)self->count + 1);
    g_autofree int *edge_weight = g_new(int, (gsize)entries + 1);
    double all_work = 0;
    double all_edges = 0;
    for (int v = 0; v < self->count; v++)
        all_work += work_graph_size(self, ticks, v);
    for (int e = 0; e < entries; e++)
        all_edges += self->weight[e];
    int loaded = 0;
    for (int v = 0; v < self->count; v++) {
        size[v] =
            all_work > 0 ? (int64_t)(work_graph_size(self, ticks, v) / all_work * METIS_BUDGET) : 0;
        loaded += size[v] > 0;
    }
    memset(part, 0, (size_t)self->count * sizeof *part);
    if ((parts = MIN(parts, loaded)) < 2)
        return CROWDCUT_OK;
    const double cap = load_cap(
        &(crowdcut_call){&(crowdcut_setup){0}, .items = {self->count, .load = size}}, parts);
    for (int v = 0; v < self->count; v++)
        vertex_weight[v] = 1 + (int)fmin((double)size[v], cap);
    for (int e = 0; e < entries; e++)
        edge_weight[e] =
            1 + (all_edges > 0 ? (int)(self->weight[e] / all_edges * METIS_BUDGET) : 0);
    weighted_graph graph = {self->count,     parts,         self->start,
                            self->neighbour, vertex_weight, .edge_weight = edge_weight};
    return metis_partition(&graph, &(metis_options){.slack = slack, .cuts = 1, .seed = seed}, part,
                           err);
}
