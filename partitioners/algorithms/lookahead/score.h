/* The true cost of an assignment in the present frame, by the formula of the overhead. */
#pragma once

#include "partitioners/algorithms/lookahead/sight.h"

/* What a tick takes beyond the mean load, without migrations. `memory` fails if it runs out. */
double score_tick(const sight *seen, const crowdcut_call *call, const int *owner, arena *memory);

/* What it costs to move all agents from one assignment to another. */
double score_move(const crowdcut_call *call, const int *from, const int *to);
