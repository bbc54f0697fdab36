/* Runs configurations, each at most once however many searches ask for it. */
#pragma once

#include "harness/study/study.h"
#include "harness/workers/pool.h"

/* A configuration's runs on successive seeds. */
typedef struct evaluation {
    const study *study; /* that holds the runs */
    const study *payer; /* whose prices apply */
    guint first_run, seeds;
} evaluation;

/* For the studies of one source, which differ in the prices of halo and migration at most. */
typedef struct evaluator {
    pool *pool;
    GPtrArray *studies;
    GArray *made;      /* of evaluation, each once */
    GHashTable *known; /* a request's key to its place in `made` */
} evaluator;

evaluator evaluator_create(pool *pool);
void evaluator_clear(evaluator *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(evaluator, evaluator_clear)

/* Plans the request on its seed and those after it. *out can be read after evaluator_run. */
crowdcut_status evaluator_add(evaluator *self, study *study, run_request request, guint seeds,
                              evaluation *out, crowdcut_error *err);
crowdcut_status evaluator_run(evaluator *self, const char *label, crowdcut_error *err);

/* A run that failed, or else the first. */
const run_result *evaluation_run(const evaluation *self);

/* Over the seeds; INFINITY if a run failed. */
double evaluation_mean(const evaluation *self, metric which);
double evaluation_overhead(const evaluation *self);

/* The share by which ticks are shorter than with `other`. */
double evaluation_saving(const evaluation *self, const evaluation *other);
