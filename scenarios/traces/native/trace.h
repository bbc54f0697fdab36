/* Writing and reading .trace files. */
#pragma once

#include "scenarios/traces/native/summary.h"

/* Stores all the frames that are left in a source, and its info as it stands after the last.
 * With a `clock`, the frames' times and ticks are in its measure, and it is read at the end too. */
crowdcut_status trace_write(source *from, const trace_clock *clock, const char *path,
                            crowdcut_error *err);

/* The file as it was stored, with no option applied. The caller owns *out. */
crowdcut_status trace_open(const char *path, source **out, crowdcut_error *err);
