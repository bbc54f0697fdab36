/* The outlook at level agents. */
#pragma once

#include "partitioners/algorithms/lookahead/motion.h"

/* An agent's place and heading. Those that are close in both share a parcel. */
typedef struct spot {
    float at[4];
    float load;
    int item;
    bool contested;
} spot;

/* Starts as {0}. */
typedef struct agent_forecast {
    motion motion;
    VECTOR(spot) spots; /* parcel after parcel */
} agent_forecast;

/* Comes first, once in a frame. */
void agents_observe(agent_forecast *self, const crowdcut_call *call, outlook *ahead);

/* Adds parcels to an empty outlook. No parcel spans two owners. Those for a fresh start are finer,
 * which costs little since it is rare. */
void agents_forecast(agent_forecast *self, const crowdcut_call *call, const int *owner, bool afresh,
                     outlook *ahead);

/* Gives each agent its parcel's first rank, and remembers the rest for the next plan. */
void agents_adopt(agent_forecast *self, const outlook *ahead, int *owner);

void agents_forget_plan(agent_forecast *self, const int *owner);

void agents_release(agent_forecast *self);
