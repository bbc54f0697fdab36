/* What a file's coordinates are, where it does not say. Both come after the last row, and note what
 * they decide. */
#pragma once

#include "scenarios/traces/foreign/reading.h"

/* Takes x and y as longitude and latitude if they can hardly be lengths, and refuses what may be
 * either. */
crowdcut_status axes_find_degrees(reading *from, crowdcut_error *err);

/* Sets the world's dimensions: 3 if the movement really spreads in z. */
void axes_settle_dimensions(reading *from);
