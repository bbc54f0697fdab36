/* Reads another program's trace, once, into a .trace file. */
#pragma once

#include "scenarios/source.h"

/* `name` is a file's, or "-" for standard input. */
crowdcut_status import_trace(const char *name, const source_options *options,
                             const char *trace_path, crowdcut_error *err);
