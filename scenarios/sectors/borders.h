/* Where polygons meet. */
#pragma once

#include "scenarios/sectors/map.h"

/* Makes neighbours of the polygons that share a stretch of border with walkable ground on both
 * sides, and seals the map. `walkable` is NULL for open ground. If two polygons overlap, or one
 * crosses itself, it fails, and leaves the spot in `fault`. */
crowdcut_status borders_link(sector_map *map, const ground *walkable, double fault[2],
                             crowdcut_error *err);
