/* Placing an agent in the frame in which it appears is free. */
#pragma once

#include "partitioners/algorithms/shared/items.h"

/* Gives each newcomer in turn the rank on which it adds least to the largest load and the halo.
 * False if memory ran out. */
bool place_newcomers(const crowdcut_call *call, int *owner);
