/* The forecast at level agents, where a vertex is a few agents who travel together. */
#pragma once

#include "partitioners/algorithms/lookahead/forecast/hypergraph.h"
#include "partitioners/algorithms/lookahead/forecast/motion.h"
#include "partitioners/algorithms/lookahead/sight.h"

/* Fills a hypergraph that has been reset. False if memory ran out. */
bool agents_forecast(motion *seen, const sight *now, const crowdcut_call *call, const int *owner,
                     float foresight, uint64_t *random, hypergraph *graph);

/* Keeps the plan as the next one's first guess. */
void agents_remember(motion *seen, const hypergraph *graph);
