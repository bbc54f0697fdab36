/* What takes workers: making a study's runs, and making some again to film, test or time them. */
#pragma once

#include "harness/study/study.h"
#include "harness/workers/pool.h"

/* Makes every run that is neither done nor in the journal, and shows progress on a terminal under
 * the label. Runs that fail, crash or outlast --timeout are done too, with their reason. */
crowdcut_status schedule_study(study *study, pool *pool, const char *label, crowdcut_error *err);

/* Only a source's first runs are filmed, before anyone knows which will win. Of the finished runs
 * from `first` on, this makes the winners and runners-up again that have no film. */
crowdcut_status filming_complete(study *self, guint first, pool *pool, crowdcut_error *err);

/* Predicts the time from a short stretch of a sample of the runs, for that many workers, of which
 * the pool may hold only some. Leaves the study fit for nothing else. */
crowdcut_status forecast_seconds(study *study, pool *pool, int workers, double *seconds,
                                 crowdcut_error *err);

/* A benchmark advises no rank count, and which of its peers leads is no part of its verdict. */
typedef enum contender_role { CONTENDER_ADVISED, CONTENDER_SUBJECT, CONTENDER_PEER } contender_role;

/* A configuration that may win. Those of one rank count, level and view compete. */
typedef struct contender {
    const run_result *run; /* the study's, on the first seed */
    double overhead;       /* over all seeds */
    contender_role role;
} contender;

/* Gives the source a caveat where a smaller or larger value of an assumed tick or view lets another
 * contender win clearly, or decides whether the winner's ranks beat one rank. */
crowdcut_status sensitivity_test_assumptions(study *self, size_t source, const GArray *contenders,
                                             pool *pool, crowdcut_error *err);

/* That, and the same for the migrations that a sparse trace counts too low, for the finished runs
 * from `first` on. */
crowdcut_status sensitivity_test(study *self, guint first, pool *pool, crowdcut_error *err);
