/* Runs partitioners that are written in Python. */
#pragma once

#include "partitioners/crowdcut.h"

/* Starts the user's Python if need be. The type lasts until the process ends, and is the same each
 * time for one path. It may be used only from this thread. */
crowdcut_status python_load_plugin(const char *path, const crowdcut_partitioner_type **out,
                                   crowdcut_error *err);
