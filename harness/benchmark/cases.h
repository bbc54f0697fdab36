/* The subject as it comes, against peers of the same level whose intervals are tuned with hindsight
 * for each source, cost profile and rank count. */
#pragma once

#include "harness/search/search.h"

/* The peers' side of some cases. */
typedef struct field {
    search *search;
    crowdcut_level level;
    bool of_thesis;                     /* it has only the thesis's partitioners */
    evaluation leaders[SEARCH_LEADERS]; /* on all seeds, like the subject */
    guint leader_count;
} field;

typedef struct benchmark_case {
    const field *field;
    const char *subject_text; /* interned; with its level, and one value for each key */
    evaluation subject;
} benchmark_case;

typedef struct benchmark {
    study *study;
    evaluator evaluator;
    GPtrArray *fields;
    GArray *cases;
    guint subject_runs; /* the study's first runs */
    bool spares_costly; /* see space_bounds; the caller may set it */
} benchmark;

benchmark benchmark_create(study *study, pool *pool);
void benchmark_clear(benchmark *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(benchmark, benchmark_clear)

/* Adds the cases of one of the study's sources. */
crowdcut_status benchmark_add_cases(benchmark *self, size_t source, int ranks, crowdcut_error *err);

/* Gives a source a caveat where the verdict on it hangs on an assumed tick or view. */
crowdcut_status benchmark_run(benchmark *self, store *store, crowdcut_error *err);

/* NULL if all failed. */
const evaluation *field_best(const field *self);

/* (peer's overhead + CUSHION) / (subject's + CUSHION), which keeps two overheads near zero from
 * saying much. It is 0 if the subject failed. */
static const double CUSHION = 0.01;
double benchmark_ratio(double peer, double subject);
