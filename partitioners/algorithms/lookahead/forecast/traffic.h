/* How agents have lately flowed between sectors, as far as the census tells. */
#pragma once

#include "partitioners/algorithms/lookahead/forecast/timetable.h"
#include "partitioners/core/memory.h"
#include "partitioners/crowdcut.h"

enum { SIDES = 9 }; /* of a cell: those around it and itself, row by row */

/* What is remembered of a sector. Rates are per tick, and averaged over the recent past. */
typedef struct district {
    float agents, usual_agents, trend;
    float inflow[SIDES];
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

/* The sector on one side of another, or CROWDCUT_NONE. */
int sector_beside(const crowdcut_sectors *grid, int sector, int side);

/* Hands each deserted sector to the rank whose agents are likely to enter it. That is free. */
void traffic_clear_the_way(const traffic *self, const crowdcut_call *call, int *owner);
