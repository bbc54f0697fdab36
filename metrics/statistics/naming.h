/* Finds what a study sweeps, and names its configurations by no more than tells them apart. */
#pragma once

#include "metrics/statistics/case.h"

/* Sets each configuration's label, family, family_index and variant. */
void naming_assign(GPtrArray *all, bool with_sector_size);

/* Whether some source's configurations differ along the axis. */
bool naming_is_swept(const GPtrArray *all, const char *axis);

/* Appends the keys of the numeric parameters typed after the partitioner's name to `keys`, which
 * owns them, unless they are there. */
void naming_collect_keys(const run_result *run, GPtrArray *keys);

/* The value of "ranks", "every", "sector_size", "view" or a typed parameter; NAN if it has none. */
double naming_axis_value(const run_result *run, const char *axis);
