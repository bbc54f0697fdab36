/* How agents have lately flowed between sectors, as far as the census tells. */
#pragma once

#include "partitioners/algorithms/lookahead/forecast/timetable.h"
#include "partitioners/algorithms/shared/items.h"

/* A cell's sides are the cells around it and itself, with x varying fastest. */
enum { MOST_SIDES = 3 * 3 * 3 };

static inline int count_sides(const crowdcut_sectors *grid)
{
    return sector_axes(grid) == 2 ? 3 * 3 : MOST_SIDES;
}

/* What is remembered of a sector. Rates are per tick, and averaged over the recent past. */
typedef struct district {
    float agents, usual_agents, trend;
    float *inflow;   /* by side */
    itinerary route; /* from the last plan */
} district;

/* Starts as {0}, but for `foresight`. */
typedef struct traffic {
    float foresight;
    district *districts;
    double tick;
    arena memory;
} traffic;

/* Must see every call. False if memory ran out. */
bool traffic_observe(traffic *self, const crowdcut_call *call);

/* Lists the sector on each side of another, or CROWDCUT_NONE. */
void sectors_beside(const crowdcut_sectors *grid, int sector, int beside[MOST_SIDES]);

/* Hands each deserted sector to the rank whose agents are likely to enter it. That is free. */
void traffic_clear_the_way(const traffic *self, const crowdcut_call *call, int *owner);
