/* Makes frames of the rows that were read, from parts that may overlap, as restarts do. */
#pragma once

#include "scenarios/traces/foreign/reading.h"

/* After the last row: replaces `rows` by the next frame's agents, in order of id.
 * *stamp is INFINITY after the last frame. */
crowdcut_status reading_take_frame(reading *self, GArray *rows, double *stamp, crowdcut_error *err);
