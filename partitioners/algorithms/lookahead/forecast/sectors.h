/* The outlook at level sectors: each sector in use is a parcel that stays where it is, while agents
 * flow between them. */
#pragma once

#include "partitioners/algorithms/lookahead/forecast/outlook.h"
#include "partitioners/algorithms/lookahead/forecast/traffic.h"

/* Adds parcels to an empty outlook. False if memory ran out. */
bool sectors_forecast(const traffic *seen, const crowdcut_call *call, const int *owner,
                      outlook *ahead);

/* Remembers the itineraries for the next plan. */
void sectors_remember(traffic *seen, const outlook *ahead);
