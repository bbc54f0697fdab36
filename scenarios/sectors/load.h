/* The file of --sectors. */
#pragma once

#include "scenarios/sectors/map.h"
#include "scenarios/source.h"

/* Reads a SUMO network or GeoJSON polygons, plain or packed, in the lengths of the source's frames.
 * The caller owns a reference to *out. */
crowdcut_status sectors_load(const char *path, const source_info *info, sector_map **out,
                             crowdcut_error *err);
