/* Coarsening: agents with the same sight, heading and schedule become one vertex. */
#pragma once

#include "partitioners/algorithms/lookahead/forecast/hypergraph.h"
#include "partitioners/algorithms/lookahead/forecast/motion.h"
#include "partitioners/algorithms/lookahead/sight.h"

/* Headings count as the same if they part by less than 1 / per_sector. False if memory ran out. */
bool coarsen_agents(const motion *seen, const sight *now, const crowdcut_call *call,
                    float per_sector, hypergraph *graph);
