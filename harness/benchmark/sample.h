/* Ratios from many cases. Those on one movement are not independent, so intervals and tests take
 * each movement's mean logarithm as one observation. */
#pragma once

#include "harness/benchmark/cases.h"
#include "reports/article/article.h"

typedef struct sample {
    GArray *ratios, *savings; /* of double; a saving is the percent by which ticks are shorter */
    GPtrArray *movements;     /* for each */
} sample;

typedef struct sample_summary {
    double mean, low, high; /* geometric, with its 95% confidence interval */
    double p_value;         /* of the paired t test on logarithms */
    double median, worst, median_saving, worst_saving;
} sample_summary;

sample sample_create(void);
void sample_clear(sample *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sample, sample_clear)

/* Takes the two overheads. A case in which the peer failed is left out. */
void sample_add(sample *self, const benchmark_case *in, double peer, double subject);

/* Needs a ratio. */
sample_summary sample_summarise(const sample *self);

void sample_add_columns(table *rows);
void sample_add_cells(table *rows, const sample_summary *found);
