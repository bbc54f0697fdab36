/* The charts that compare a case's configurations. The caller owns the figures, which are NULL
 * where there is nothing to show. */
#pragma once

#include "metrics/statistics/summary.h"
#include "plots/figure.h"

enum { MOST_LINES = 12, MOST_BARS = 32 };

/* Up to `most` configurations that finished, in the case's order: the leaders, the best of each
 * family, and the other variants only if they are few. The caller releases the array. */
GPtrArray *selection_choose(const study_case *group, guint most);

/* The chart style of a configuration: its family's colour, with a dash for its variant. */
int selection_style(const summary *study, const configuration *one);

/* A name for the files of a case's figure. The caller releases it with g_free. */
char *case_figure_name(const summary *study, const study_case *group, const char *subject);

/* Whether a part of the overhead has a price in the study. */
bool comparison_is_priced(const summary *study, metric part);

/* The speed-up: as bars for a series of one case, else of each level's best by rank count. */
figure *comparison_speed_up(const summary *study, const GPtrArray *series);

/* The overhead as bars, stacked by part unless the case is the overall one. */
figure *comparison_overhead(const summary *study, const study_case *group);

/* A metric over time: migrations, imbalance, deviation, halo or subscribed. */
figure *comparison_timeline(const summary *study, const study_case *group, metric which);

/* The same for `factor` times the metric. `subject` names the files. */
figure *comparison_timeline_scaled(const summary *study, const study_case *group, metric which,
                                   double factor, const char *subject, const char *y_label);

/* The performance profiles of an overall case. */
figure *comparison_profile(const summary *study, const study_case *overall);

/* The figures for the axes swept within this case, and for the ranks and views of its source if
 * it is the first case along them. The caller owns the figures and the array. */
GPtrArray *sweep_figures(const summary *study, const study_case *group);
