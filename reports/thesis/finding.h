/* A finding of the thesis as comparisons between series of seeds, and the verdict on it. */
#pragma once

#include "reports/article/article.h"

enum { SERIES_MAX_SEEDS = 100 };

/* A value for each seed, which is NAN where the run failed. */
typedef struct seed_series {
    const char *name; /* not copied; NULL for a fixed limit, which has one value */
    size_t count;
    double values[SERIES_MAX_SEEDS];
} seed_series;

seed_series series_limit(double value);
seed_series series_scaled(seed_series self, double factor);
estimate series_estimate(const seed_series *self);

typedef enum ruling { RULING_HOLDS, RULING_UNCLEAR, RULING_FAILS, RULINGS } ruling;

/* Expects `low` to lie below `high`. */
typedef struct expectation {
    char *place;
    seed_series low, high;
    double p_value; /* corrected; 0 where all seeds agree exactly; NAN if there is no telling */
    ruling ruling;
} expectation;

typedef struct finding {
    const char *section, *claim, *criterion; /* not copied */
    GArray *expectations;
    ruling ruling;
} finding;

/* A list that owns its findings. */
GPtrArray *findings_create(void);
finding *findings_add(GPtrArray *findings, const char *section, const char *claim,
                      const char *criterion);
void finding_expect(finding *self, const char *place, seed_series low, seed_series high);

/* Paired t tests with Holm's correction. The finding holds if every expectation is met
 * significantly, and fails if one is contradicted significantly. */
void finding_judge(finding *self);

/* How many hold, and a table of all. */
void verdicts_tabulate(article *page, const GPtrArray *findings);

/* For each, the criterion and the comparisons that decide it. */
void verdicts_explain(article *page, const GPtrArray *findings);

/* findings.csv, with a row for each comparison. */
crowdcut_status verdicts_write_csv(const GPtrArray *findings, const char *folder,
                                   crowdcut_error *err);
