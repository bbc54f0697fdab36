/* Several files that make one trace: one a step, one a rank, both, or one a restart. A series goes
 * by a single name, which is its folder or a pattern such as dump.* or dump.{100,200}. */
#pragma once

#include "scenarios/source.h"
#include "scenarios/traces/foreign/filenames.h"

/* The sources that a NULL-ended list of names stands for, in their order: each series once, under
 * its name, and all else as it is. The caller releases the list with g_strfreev. */
char **series_group(const char *const *names, const source_options *options);
