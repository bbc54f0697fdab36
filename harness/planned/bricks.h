/* Searches for the brick decomposition that costs least. */
#pragma once

#include "harness/planned/density.h"
#include "partitioners/algorithms/shared/planes.h"

/* `wanted` is as for rank_grid_choose, and must be possible. The pilot has been read. Writes the
 * tree of cuts, for the box of its first frame. */
void bricks_plan(const density *agents, const pilot *from, rank_grid wanted, crowdcut_cut *cuts);
