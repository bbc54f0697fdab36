/* The polygons of a GeoJSON file as sectors. */
#pragma once

#include "scenarios/sectors/map.h"
#include "scenarios/traces/text/input.h"

/* Fills an empty map of areas with a sector for each feature, as yet without neighbours. */
crowdcut_status geojson_read(input *from, sector_map *into, crowdcut_error *err);
