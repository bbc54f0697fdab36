/* What several algorithms ask about the items of a call. */
#pragma once

#include "partitioners/core/memory.h"
#include "partitioners/crowdcut.h"

/* Marks a hot function that is inlined for a constant number of axes, so that its loops unroll. */
#define FOR_FIXED_AXES static inline __attribute__((always_inline))

/* 0 on an axis that the world lacks. */
typedef struct point {
    double along[CROWDCUT_MAX_AXES];
} point;

static inline point item_point(const crowdcut_items *items, int item)
{
    return (point){{items->x[item], items->y[item], items->z ? items->z[item] : 0}};
}

static inline double squared_distance(point a, point b)
{
    const double x = a.along[0] - b.along[0];
    const double y = a.along[1] - b.along[1];
    const double z = a.along[2] - b.along[2];
    return x * x + y * y + z * z;
}

/* The axes along which sectors lie side by side. A world one sector deep is cut as a flat one. */
static inline int sector_axes(const crowdcut_sectors *sectors)
{
    return sectors->layers > 1 ? 3 : 2;
}

/* For each sector of some weight, the others from which it is seen. Empty if `memory` fails. */
crowdcut_rows sight_seen_by(const crowdcut_call *call, const int64_t *weight, arena *memory);

static inline int count_occupied(const crowdcut_items *items)
{
    int occupied = 0;
    for (int i = 0; i < items->count; i++)
        occupied += items->agents[i] > 0;
    return occupied;
}

/* When an algorithm that only adjusts its partition makes its first. One with fewer occupied items
 * than ranks leaves ranks idle, often for good, so it is made again whenever there are more.
 * *occupied_at_start begins as 0. */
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
