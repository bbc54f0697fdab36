/* Predicts how long a study will take, from a short stretch of a sample of its runs. */
#pragma once

#include "harness/study/study.h"
#include "harness/workers/pool.h"

/* For that many workers, of which the pool may hold only some. Leaves the study fit for nothing
 * else. */
crowdcut_status forecast_seconds(study *study, pool *pool, int workers, double *seconds,
                                 crowdcut_error *err);
