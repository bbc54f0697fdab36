/* When an algorithm that only ever adjusts its partition makes its first one. */
#pragma once

#include "partitioners/crowdcut.h"

static inline int count_occupied(const crowdcut_items *items)
{
    int occupied = 0;
    for (int i = 0; i < items->count; i++)
        occupied += items->agents[i] > 0;
    return occupied;
}

/* A start with fewer occupied items than ranks leaves ranks idle, often for good, so it is made
 * again whenever there are more. *occupied_at_start begins as 0. */
static inline bool start_is_due(int *occupied_at_start, const crowdcut_call *call)
{
    if (*occupied_at_start >= call->setup->ranks)
        return false;
    const int occupied = count_occupied(&call->items);
    if (occupied <= *occupied_at_start)
        return false;
    *occupied_at_start = occupied;
    return true;
}
