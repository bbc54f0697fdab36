/* The graph of who sees whom. The edge from sector a to b weighs b's agents if anyone in a sees b,
 * and the cost of communication is the weight of the edges between ranks. */
#pragma once

#include "partitioners/core/memory.h"
#include "partitioners/crowdcut.h"

/* For each occupied sector, the others from which it is seen. Empty if `memory` fails. */
crowdcut_rows sight_seen_by(const crowdcut_call *call, arena *memory);
