/* The outlook at level agents. */
#pragma once

#include "partitioners/algorithms/lookahead/forecast/motion.h"
#include "partitioners/algorithms/lookahead/forecast/outlook.h"

/* Observes the frame, and adds its parcels to an empty outlook. False if memory ran out. */
bool agents_forecast(motion *seen, const crowdcut_call *call, const int *owner, uint64_t *random,
                     outlook *ahead);

/* Remembers the itineraries for the next plan. */
void agents_remember(motion *seen, const outlook *ahead);
