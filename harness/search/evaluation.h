/* Runs configurations, each at most once however many searches ask for it. */
#pragma once

#include "harness/search/store.h"
#include "harness/workers/pool.h"

/* A configuration's runs on successive seeds. */
typedef struct evaluation {
    const study *study;
    size_t source; /* whose prices apply; the runs may be its twin's */
    guint first_run, seeds;
} evaluation;

typedef struct evaluator {
    study *study;
    pool *pool;
    store *store;      /* the caller may set it, for the runs that are added from then on */
    GArray *made;      /* of evaluation, each once */
    GHashTable *known; /* a request's key to its place in `made` */
} evaluator;

evaluator evaluator_create(study *study, pool *pool);
void evaluator_clear(evaluator *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(evaluator, evaluator_clear)

/* Plans the request on its seed and those after it. *out can be read after evaluator_run.
 *
 * Sources with one movement and options are twins. A partitioner that ignores the prices runs only
 * on the first of them, and is repriced. So that one must price halo, migration and operations, and
 * the later ones nothing else. */
crowdcut_status evaluator_add(evaluator *self, run_request request, guint seeds, evaluation *out,
                              crowdcut_error *err);
crowdcut_status evaluator_run(evaluator *self, const char *label, crowdcut_error *err);

/* A run that failed, or else the first. */
const run_result *evaluation_run(const evaluation *self);

/* On one of the seeds, counted from 0. */
double evaluation_value(const evaluation *self, guint seed, metric which);

/* Over the seeds; INFINITY if a run failed. */
double evaluation_mean(const evaluation *self, metric which);
double evaluation_overhead(const evaluation *self);

/* The share by which ticks are shorter than with `other`. */
double evaluation_saving(const evaluation *self, const evaluation *other);
