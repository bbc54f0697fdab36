#include "partitioners/algorithms/shared/items.h"

crowdcut_rows sight_seen_by(const crowdcut_call *call, const int64_t *weight, arena *memory)
{
    const int count = call->items.count;
    const crowdcut_rows sees = call->census->sees;
    int *start = ARENA_NEW(memory, int, count + 2);
    int *sector = ARENA_NEW(memory, int, sees.start[count]);
    if (memory->failed)
        return (crowdcut_rows){0};
    for (int e = 0; e < sees.start[count]; e++)
        start[sees.sector[e] + 2] += weight[sees.sector[e]] > 0;
    for (int s = 0; s < count; s++)
        start[s + 2] += start[s + 1];
    for (int s = 0; s < count; s++)
        for (int e = sees.start[s], end = sees.start[s + 1]; e < end; e++)
            if (weight[sees.sector[e]] > 0)
                sector[start[sees.sector[e] + 1]++] = s;
    return (crowdcut_rows){.start = start, .sector = sector};
}
