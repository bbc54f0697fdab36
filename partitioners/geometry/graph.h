/* Sectors of any shape, as a crowdcut_graph gives them. */
#pragma once

#include "partitioners/geometry/grid.h"

enum { GRAPH_MAX_SECTORS = 1 << 24, GRAPH_MAX_POINTS = 1 << 26 };

crowdcut_status graph_check(const crowdcut_graph *graph, crowdcut_error *err);

/* Checks the world's graph, if it has one. Where the box is empty, it becomes the graph's bounds,
 * and a sector size of 0 that of a median sector. */
crowdcut_status graph_complete_world(crowdcut_world *world, crowdcut_error *err);

/* Makes a copy of the graph the sectors of a grid whose cells are laid out. */
crowdcut_status graph_adopt(grid *self, const crowdcut_graph *graph, crowdcut_error *err);
