#include "partitioners/algorithms/peers/adapter.h"

#include <math.h>

#include "partitioners/core/status.h"

enum {
    VERTEX_BUDGET = 1 << 27,
    FINEST_EDGE_UNIT = 16 /* edges that nobody looks across weigh 1, and so count for little */
};

int count_usable_parts(const crowdcut_call *call)
{
    int64_t parts = 0;
    for (int i = 0; i < call->items.count && parts < call->setup->ranks; i++)
        parts += call->items.load[i] > 0;
    crowdcut_reduce(call->setup, CROWDCUT_SUM, &parts, 1);
    return parts < call->setup->ranks ? (int)parts : call->setup->ranks;
}

double load_cap(const crowdcut_call *call, int parts)
{
    enum { FULL, REST };
    double limit = INFINITY;
    for (int64_t full_before = -1;;) {
        int64_t sums[2] = {0};
        for (int s = 0; s < call->items.count; s++) {
            const bool is_full = (double)call->items.load[s] > limit;
            sums[FULL] += is_full;
            sums[REST] += is_full ? 0 : call->items.load[s];
        }
        crowdcut_reduce(call->setup, CROWDCUT_SUM, sums, 2);
        if (sums[FULL] <= full_before || sums[FULL] >= parts)
            return limit;
        limit = (double)sums[REST] / (double)(parts - sums[FULL]);
        full_before = sums[FULL];
    }
}

typedef struct edge_list {
    int *restrict sector, *restrict weight;
    int *restrict after; /* by sector: one past its latest entry */
    int first, count;    /* of the row at hand, and of all */
} edge_list;

static inline void add_to_row(edge_list *self, int other, int weight)
{
    if (self->after[other] <= self->first) {
        self->sector[self->count] = other;
        self->weight[self->count] = 1;
        self->after[other] = ++self->count;
    }
    self->weight[self->after[other] - 1] += weight;
}

/* Whether the other sector is in the row at hand already, as a neighbour is, or lies straight along
 * an axis, and so not across a corner. */
static inline bool is_in_line(const edge_list *edges, const crowdcut_items *items, int own,
                              int other)
{
    const int axes_apart = (items->x[own] != items->x[other]) + (items->y[own] != items->y[other]) +
                           (items->z && items->z[own] != items->z[other]);
    return axes_apart <= 1 || edges->after[other] > edges->first;
}

/* Lists each edge at both ends, with the weights of its two directions added. */
static void list_edges(weighted_graph *graph, edge_list edges, const crowdcut_call *call,
                       crowdcut_rows seen_by, bool corners)
{
    const crowdcut_rows beside = call->setup->sectors->neighbours;
    const crowdcut_rows sees = call->census->sees;
    const crowdcut_items items = call->items;
    for (int s = 0; s < items.count; s++) {
        for (int e = beside.start[s]; e < beside.start[s + 1]; e++)
            add_to_row(&edges, beside.sector[e], 0);
        for (int e = sees.start[s]; e < sees.start[s + 1]; e++) {
            const int other = sees.sector[e];
            if (items.agents[other] > 0 && (corners || is_in_line(&edges, &items, s, other)))
                add_to_row(&edges, other, (int)((double)items.agents[other] * graph->edge_unit));
        }
        const int own_weight = (int)((double)items.agents[s] * graph->edge_unit);
        for (int e = seen_by.start[s]; e < seen_by.start[s + 1]; e++)
            if (corners || is_in_line(&edges, &items, s, seen_by.sector[e]))
                add_to_row(&edges, seen_by.sector[e], own_weight);
        graph->start[s + 1] = edges.first = edges.count;
    }
}

weighted_graph weighted_graph_build(const crowdcut_call *call, bool corners, double edge_budget,
                                    arena *memory)
{
    const crowdcut_items *items = &call->items;
    const crowdcut_rows seen_by = sight_seen_by(call, call->census->agents, memory);
    const size_t most = 2 * (size_t)call->census->sees.start[items->count] +
                        (size_t)call->setup->sectors->neighbours.start[items->count];
    weighted_graph graph = {
        .vertex_count = items->count,
        .seen_by = seen_by,
        .parts = count_usable_parts(call),
        .start = ARENA_NEW(memory, int, items->count + 1),
        .sector = ARENA_NEW(memory, int, most),
        .vertex_weight = ARENA_NEW(memory, int, items->count),
        .edge_weight = ARENA_NEW(memory, int, most),
    };
    const edge_list edges = {graph.sector, graph.edge_weight,
                             .after = ARENA_NEW(memory, int, items->count)};
    if (memory->failed)
        return (weighted_graph){0};
    int64_t seen = 0;
    for (int s = 0; s < items->count; s++)
        seen += items->agents[s] * (seen_by.start[s + 1] - seen_by.start[s]);
    graph.edge_unit = fmin(FINEST_EDGE_UNIT, edge_budget / (double)(2 * seen + 1));
    list_edges(&graph, edges, call, seen_by, corners);
    if (graph.parts == 0)
        return graph;
    const double cap = load_cap(call, graph.parts);
    const double per_load = (double)VERTEX_BUDGET / graph.parts / cap;
    for (int s = 0; s < items->count; s++) {
        const double load = (double)items->load[s];
        graph.vertex_weight[s] = 1 + (int)((load < cap ? load : cap) * per_load);
    }
    return graph;
}

crowdcut_status assign_empty_sectors(const crowdcut_call *call, int *owner, crowdcut_error *err)
{
    const crowdcut_rows neighbours = call->setup->sectors->neighbours;
    SCOPED_ARENA(memory);
    int *queue = ARENA_NEW(&memory, int, call->items.count);
    bool *is_reached = ARENA_NEW(&memory, bool, call->items.count);
    if (memory.failed)
        return fail_memory(err);
    int tail = 0;
    for (int s = 0; s < call->items.count; s++)
        if (call->items.agents[s] > 0)
            is_reached[queue[tail++] = s] = true;
    for (int head = 0; head < tail; head++)
        for (int e = neighbours.start[queue[head]]; e < neighbours.start[queue[head] + 1]; e++) {
            const int next = neighbours.sector[e];
            if (is_reached[next])
                continue;
            owner[next] = owner[queue[head]];
            is_reached[queue[tail++] = next] = true;
        }
    return CROWDCUT_OK;
}
