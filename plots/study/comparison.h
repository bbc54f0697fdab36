/* The charts that compare a contest's entrants. The caller owns the figures, which are NULL where
 * there is nothing to show. */
#pragma once

#include "metrics/statistics/summary.h"
#include "plots/figure.h"

/* Whether a part of the overhead has a price in the study. */
bool comparison_is_priced(const summary *study, metric part);

/* The overhead as bars, stacked by part unless the contest is the overall one. */
figure *comparison_overhead(const summary *study, const contest *group);

/* A metric over time: migrations, imbalance, deviation, halo or subscribed. */
figure *comparison_timeline(const summary *study, const contest *group, metric which);

/* The same for `factor` times the metric. `subject` names the files. */
figure *comparison_timeline_scaled(const summary *study, const contest *group, metric which,
                                   double factor, const char *subject, const char *y_label);

/* The performance profile, for a study with an overall contest. */
figure *comparison_profile(const summary *study);
