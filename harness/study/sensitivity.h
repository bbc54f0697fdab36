/* Tests whether a winner hangs on a tick or a view that was only assumed, by making the runs again
 * with a smaller and a larger value, or on the migrations that a sparse trace counts too low. */
#pragma once

#include "harness/study/study.h"
#include "harness/workers/pool.h"

/* A benchmark advises no rank count, and which of its peers leads is no part of its verdict. */
typedef enum contender_role { CONTENDER_ADVISED, CONTENDER_SUBJECT, CONTENDER_PEER } contender_role;

/* A configuration that may win. Those of one rank count, level and view compete. */
typedef struct contender {
    const run_result *run; /* the study's, on the first seed */
    double overhead;       /* over all seeds */
    contender_role role;
} contender;

/* Gives the source a caveat where another value lets another contender win clearly, or decides
 * whether the winner's ranks beat one rank. */
crowdcut_status sensitivity_test_assumptions(study *self, size_t source, const GArray *contenders,
                                             pool *pool, crowdcut_error *err);

/* Both tests, for the finished runs from `first` on. */
crowdcut_status sensitivity_test(study *self, guint first, pool *pool, crowdcut_error *err);
