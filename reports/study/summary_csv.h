/* summary.csv: a row for each entrant, with means and confidence intervals over the seeds. */
#pragma once

#include "metrics/statistics/summary.h"

crowdcut_status summary_csv_write(const summary *study, const char *folder, crowdcut_error *err);
