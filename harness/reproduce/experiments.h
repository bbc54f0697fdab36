/* The thesis's live experiments: which runs they take, and the making of them. */
#pragma once

#include "harness/cli/settings.h"
#include "reports/thesis/trials.h"

/* These append to an array of trial, following --quick, --seed, --seeds and --agents. */
void experiments_plan_sync(const settings *settings, GArray *trials);
void experiments_plan_scaling(const settings *settings, GArray *trials);

/* Makes the trials one after another, so that none disturbs another's timings. Each is kept in
 * `work` as it ends, and taken from there if it is there already. */
crowdcut_status experiments_run(const settings *settings, const char *work, GArray *trials,
                                crowdcut_error *err);
