/* Writes frames for another program to take as arrays. Each is a line of JSON, with "frame",
 * "ticks", "count", "arrays" and perhaps "time_s" and "labels", and then the arrays' bytes.
 * "arrays" gives their names in order, and their types as NumPy spells them. */
#pragma once

#include <stdio.h>

#include "scenarios/source.h"

/* Stops early if the file fails, which is left to the caller to notice. */
crowdcut_status stream_frames(source *from, FILE *file, crowdcut_error *err);
