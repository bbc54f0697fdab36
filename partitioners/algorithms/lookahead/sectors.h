/* The outlook at level sectors: each sector in use is a parcel that stays where it is, while agents
 * flow between them. */
#pragma once

#include "partitioners/algorithms/lookahead/outlook.h"

/* What is remembered of a sector. Rates are per tick, and averaged over the recent past. */
typedef struct district {
    float agents, trend;
    float usual_agents;
    float inflow[9]; /* from the cells around it, row by row */
    itinerary route;
    int parcel; /* or CROWDCUT_NONE */
} district;

/* Starts as {0}, but for `foresight`. */
typedef struct sector_forecast {
    float foresight;
    district *districts;
    double tick;
    arena memory;
} sector_forecast;

/* Must see every call. False if memory ran out. */
bool sectors_observe(sector_forecast *self, const crowdcut_call *call);

/* Adds parcels to an empty outlook. */
void sectors_forecast(sector_forecast *self, const crowdcut_call *call, const int *owner,
                      outlook *ahead);

/* Gives each sector its parcel's first rank, and remembers the rest for the next plan. */
void sectors_adopt(sector_forecast *self, const outlook *ahead, int *owner);

/* Hands each deserted sector to the rank whose agents are likely to enter it, which costs nothing.
 */
void sectors_clear_the_way(sector_forecast *self, const crowdcut_call *call, int *owner);
