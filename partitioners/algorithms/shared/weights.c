#include "partitioners/algorithms/shared/weights.h"

#include <math.h>

enum {
    VERTEX_BUDGET = 1 << 27,
    FINEST_EDGE_UNIT = 16 /* edges that nobody looks across weigh 1, and so count for little */
};

int count_usable_parts(const crowdcut_call *call)
{
    int parts = 0;
    for (int i = 0; i < call->items.count && parts < call->setup->ranks; i++)
        parts += call->items.load[i] > 0;
    return parts;
}

double fullest_load(const crowdcut_items *items, int parts)
{
    double limit = INFINITY;
    for (int full_before = -1;;) {
        int full = 0;
        int64_t rest = 0;
        for (int s = 0; s < items->count; s++) {
            const bool is_full = (double)items->load[s] > limit;
            full += is_full;
            rest += is_full ? 0 : items->load[s];
        }
        if (full <= full_before || full >= parts)
            return limit;
        limit = (double)rest / (parts - full);
        full_before = full;
    }
}

weighted_graph weighted_graph_build(const crowdcut_call *call, double edge_budget, arena *memory)
{
    const crowdcut_items *items = &call->items;
    const sight_graph sight = sight_graph_build(call, memory);
    const int edges = memory->failed ? 0 : sight.start[items->count];
    weighted_graph graph = {
        .vertex_count = items->count,
        .parts = count_usable_parts(call),
        .start = sight.start,
        .sector = sight.sector,
        .vertex_weight = ARENA_NEW(memory, int, items->count),
        .edge_weight = ARENA_NEW(memory, int, edges),
        .edge_unit = fmin(FINEST_EDGE_UNIT, edge_budget / (double)(sight.total_weight + 1)),
    };
    if (memory->failed)
        return (weighted_graph){0};
    for (int e = 0; e < edges; e++)
        graph.edge_weight[e] = 1 + (int)((double)sight.weight[e] * graph.edge_unit);
    if (graph.parts == 0)
        return graph;
    const double fullest = fullest_load(items, graph.parts);
    const double per_load = (double)VERTEX_BUDGET / graph.parts / fullest;
    for (int s = 0; s < items->count; s++) {
        const double load = (double)items->load[s];
        graph.vertex_weight[s] = 1 + (int)((load < fullest ? load : fullest) * per_load);
    }
    return graph;
}
