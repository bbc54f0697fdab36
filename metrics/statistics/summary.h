/* A study's runs, sorted into configurations and cases, and judged. */
#pragma once

#include "metrics/statistics/case.h"

typedef struct summary {
    const results *results;
    GPtrArray *configurations; /* in the order of the runs */
    GPtrArray *cases;
    GPtrArray *series;  /* the cases again, as a series for each source and view; see pick.h */
    GPtrArray *overall; /* the series of their means; NULL unless several can be combined */
    bool sweeps_view, sweeps_sector_size;
} summary;

/* `study` must outlive the summary. */
summary *summary_create(const results *study);
void summary_destroy(summary *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(summary, summary_destroy)
