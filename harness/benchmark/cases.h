/* One source's part of a benchmark: the subject as it comes, against peers of the same level whose
 * intervals are tuned with hindsight for each rank count and cost profile. */
#pragma once

#include "harness/search/search.h"

typedef struct benchmark_case {
    const char *source, *peers; /* their names */
    const search *search;       /* among the peers, at the subject's level */
    const char *subject_text;
    evaluation subject;
    evaluation leaders[SEARCH_LEADERS]; /* on all seeds, like the subject */
    guint leader_count;
} benchmark_case;

typedef struct benchmark_source {
    char *name;
    settings settings[2];
    GPtrArray *studies; /* one for each cost profile, with those settings */
    GPtrArray *searches;
    GArray *cases;
    evaluator evaluator;
} benchmark_source;

/* `argument` names a source, and may add options of its own as in "run.xml:view=20". Only this
 * source uses the folder `journal`. The caller owns *out, even on failure. */
crowdcut_status benchmark_source_create(const settings *shared, const char *argument,
                                        const char *journal, pool *pool, benchmark_source **out,
                                        crowdcut_error *err);
void benchmark_source_destroy(void *data);

crowdcut_status benchmark_source_run(benchmark_source *self, crowdcut_error *err);
