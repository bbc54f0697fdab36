/* How many others each agent has within the view, since a particle code's work follows pairs. */
#pragma once

#include "partitioners/geometry/grid.h"

/* Fills count[] by index in the frame. Periodic images count, an agent's own too. */
void neighbours_count(const grid *grid, const frame *frame, int *count);
