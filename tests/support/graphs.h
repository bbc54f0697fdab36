/* Random sector graphs with whole coordinates between about 0 and 100, so that ties are common. */
#pragma once

#include "scenarios/sectors/map.h"

/* Bent, crossing lines of several paths each. */
sector_map *random_roads(GRand *random, int count);

/* A lattice with shifted corners, of which some faces are missing. */
sector_map *random_polygons(GRand *random, int side);
