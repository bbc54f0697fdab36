/* Where pairs have a price, work follows the density. */
#pragma once

#include "partitioners/algorithms/shared/items.h"

/* Adds to each item's load the price of the pairs that it is expected to be in. Loads stay whole
 * numbers, so they and the setup's prices are scaled up. The loads live in `memory`. Collective. */
crowdcut_status add_pairs_to_loads(crowdcut_call *call, crowdcut_setup *setup, arena *memory,
                                   crowdcut_error *err);

/* The box round the occupied items; the wrong way round if there are none. Collective. */
crowdcut_box box_round_items(const crowdcut_call *call);
