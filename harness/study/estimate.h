/* Predicts how long a study will take, from a short stretch of a sample of its runs. */
#pragma once

#include "harness/study/study.h"
#include "harness/workers/pool.h"

/* Leaves the study fit for nothing else. */
crowdcut_status estimate_seconds(study *study, pool *pool, double *seconds, crowdcut_error *err);
