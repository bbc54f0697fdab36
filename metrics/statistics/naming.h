/* Finds what a study sweeps, and names its entrants by no more than tells them apart. */
#pragma once

#include "metrics/statistics/summary.h"

/* Sets each entrant's label, family, family_index and variant, and what the summary sweeps. */
void naming_assign(summary *self);

/* Appends the keys of the numeric parameters typed after the partitioner's name to `keys`, which
 * owns them, unless they are there. */
void naming_collect_keys(const run_result *run, GPtrArray *keys);

/* The value of "ranks", "every", "sector_size", "view" or a typed parameter; NAN if it has none. */
double naming_axis_value(const run_result *run, const char *axis);
