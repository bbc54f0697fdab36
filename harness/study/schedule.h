/* Hands a study's batches to workers as they become free. */
#pragma once

#include "harness/study/study.h"
#include "harness/workers/pool.h"

/* Makes every run that is neither done nor in the journal, and shows progress on a terminal under
 * the label. Runs that fail, crash or outlast --timeout are done too, with their reason. */
crowdcut_status schedule_study(study *study, pool *pool, const char *label, crowdcut_error *err);
