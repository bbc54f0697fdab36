/* SUMO's road networks as sectors. */
#pragma once

#include "scenarios/sectors/map.h"
#include "scenarios/traces/text/input.h"

/* Fills an empty map of lines, and does not seal it. */
crowdcut_status network_read(input *from, bool in_degrees, sector_map *into, crowdcut_error *err);
