/* A study's runs, sorted into configurations and cases, and judged. */
#pragma once

#include "metrics/statistics/case.h"

typedef struct summary {
    const results *results;
    GPtrArray *configurations; /* in the order of the runs */
    GPtrArray *cases;
    study_case
        *overall; /* geometric means; NULL unless several cases have the sama configurations */
    bool sweeps_view, sweeps_sector_size;
} summary;

/* `study` must outlive the summary. */
summary *summary_create(const results *study);
void summary_destroy(summary *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(summary, summary_destroy)
