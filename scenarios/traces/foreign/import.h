/* Reads another program's trace, once, into a .trace file. */
#pragma once

#include "scenarios/traces/foreign/reading.h"

/* Reads all files of a fresh reading. */
crowdcut_status import_rows(reading *self, crowdcut_error *err);

/* `name` is a file's, a series', or "-" for standard input. */
crowdcut_status import_trace(const char *name, const source_options *options,
                             const char *trace_path, crowdcut_error *err);
