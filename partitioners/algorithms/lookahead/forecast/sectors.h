/* The forecast at level sectors, where each sector in use is a vertex. */
#pragma once

#include "partitioners/algorithms/lookahead/forecast/flows.h"
#include "partitioners/algorithms/lookahead/forecast/hypergraph.h"

/* Fills a hypergraph that has been reset. False if memory ran out. */
bool sectors_forecast(const flows *seen, const crowdcut_call *call, const int *owner,
                      float foresight, hypergraph *graph);

/* Keeps the plan as the next one's first guess. */
void sectors_remember(flows *seen, const hypergraph *graph);
