#include "partitioners/algorithms/shared/margins.h"

#include "partitioners/core/memory.h"
#include "partitioners/core/status.h"

crowdcut_status margins_widen(const crowdcut_call *call, int *owner, crowdcut_error *err)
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
