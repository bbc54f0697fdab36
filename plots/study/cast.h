/* Who appears in the plots of a contest, and in which style. */
#pragma once

#include "metrics/statistics/summary.h"

enum { CAST_LINES = 12, CAST_BARS = 32 };

/* Up to `most` entrants that finished, in the contest's order: the best of each family, and the
 * other variants only if they are few. The caller releases the array. */
GPtrArray *cast_choose(const contest *group, guint most);

/* The chart style of an entrant: its family's colour, with a dash for its variant. */
int cast_style(const summary *study, const entrant *one);

/* A name for the files of a contest's figure. The caller releases it with g_free. */
char *cast_figure_name(const summary *study, const contest *group, const char *subject);
