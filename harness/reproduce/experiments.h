/* The thesis's live experiments: which runs they take, and the making of them. */
#pragma once

#include "harness/cli/settings.h"
#include "reports/thesis/timed_runs.h"

/* These append to an array of run, following --quick, --seed, --seeds and --agents. */
void experiments_plan_sync(const settings *settings, GArray *runs);
void experiments_plan_scaling(const settings *settings, GArray *runs);

/* Makes the runs one after another, so that none disturbs another's timings. Each is kept in
 * `work` as it ends, and taken from there if it is there already. */
crowdcut_status experiments_run(const settings *settings, const char *work, GArray *runs,
                                crowdcut_error *err);
