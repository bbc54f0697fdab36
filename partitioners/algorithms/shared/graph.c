#include "partitioners/algorithms/shared/graph.h"

#include <limits.h>

crowdcut_rows sight_seen_by(const crowdcut_call *call, arena *memory)
{
    const int count = call->items.count;
    const crowdcut_rows sees = call->census->sees;
    const int64_t *agents = call->census->agents;
    int *start = ARENA_NEW(memory, int, count + 2);
    int *sector = ARENA_NEW(memory, int, sees.start[count]);
    if (memory->failed)
        return (crowdcut_rows){0};
    for (int e = 0; e < sees.start[count]; e++)
        start[sees.sector[e] + 2] += agents[sees.sector[e]] > 0;
    for (int s = 0; s < count; s++)
        start[s + 2] += start[s + 1];
    for (int s = 0; s < count; s++)
        for (int e = sees.start[s], end = sees.start[s + 1]; e < end; e++)
            if (agents[sees.sector[e]] > 0)
                sector[start[sees.sector[e] + 1]++] = s;
    return (crowdcut_rows){.start = start, .sector = sector};
}

typedef struct cursor {
    const int *at, *end;
} cursor;

static cursor open_row(crowdcut_rows rows, int row)
{
    return (cursor){rows.sector + rows.start[row], rows.sector + rows.start[row + 1]};
}

static int least_ahead(cursor row, int least)
{
    return row.at < row.end && *row.at < least ? *row.at : least;
}

static bool step_over(cursor *row, int sector)
{
    const bool is_there = row->at < row->end && *row->at == sector;
    row->at += is_there;
    return is_there;
}

sight_graph sight_graph_build(const crowdcut_call *call, arena *memory)
{
    const int count = call->items.count;
    const crowdcut_rows neighbours = call->setup->sectors->neighbours;
    const int64_t *agents = call->census->agents;
    const crowdcut_rows seen_by = sight_seen_by(call, memory);
    const size_t most = 2 * (size_t)call->census->sees.start[count] + 4 * (size_t)count + 1;
    sight_graph graph = {.start = ARENA_NEW(memory, int, count + 1),
                         .sector = ARENA_NEW(memory, int, most),
                         .weight = ARENA_NEW(memory, int64_t, most)};
    if (memory->failed)
        return (sight_graph){0};
    int edges = 0;
    for (int s = 0; s < count; s++) {
        cursor out = open_row(call->census->sees, s);
        cursor in = open_row(seen_by, s);
        cursor beside = open_row(neighbours, s);
        for (;;) {
            const int other = least_ahead(out, least_ahead(in, least_ahead(beside, INT_MAX)));
            if (other == INT_MAX)
                break;
            const int64_t weight =
                step_over(&out, other) * agents[other] + step_over(&in, other) * agents[s];
            graph.sector[edges] = other;
            graph.weight[edges] = weight;
            graph.total_weight += weight;
            edges += step_over(&beside, other) || weight > 0;
        }
        graph.start[s + 1] = edges;
    }
    return graph;
}
