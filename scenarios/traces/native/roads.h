/* The chunk of a .trace file with the names of its frames' roads, and its sectors if they are no
 * grid. docs/traces.md gives the layout. */
#pragma once

#include "scenarios/sectors/map.h"
#include "scenarios/source.h"

void roads_encode(const source_info *info, GByteArray *bytes);

/* Adds the names, which point into `bytes`, and makes a map if there is one. The caller owns that
 * even if the bytes are damaged, which gives false. */
bool roads_decode(const GByteArray *bytes, GPtrArray *names, sector_map **map);
