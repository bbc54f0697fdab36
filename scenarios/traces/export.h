/* Writes a source's frames as CSV: frame,id,x,y, then weight and rank if the frames bring them. */
#pragma once

#include "scenarios/source.h"

crowdcut_status export_csv(source *from, const char *path, crowdcut_error *err);

/* Writes the walkable area as WKT, for --geometry. */
crowdcut_status export_walls(source *from, const char *path, crowdcut_error *err);
