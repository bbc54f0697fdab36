/* The subject against the best peer of each case, and against each on its own, after the run. */
#pragma once

#include "harness/benchmark/cases.h"
#include "reports/article/article.h"

/* A row for each subject, level, cost profile and set of peers. */
void ratios_summarise(const benchmark *done, article *out);

/* A table of cases for each of those rows. */
void ratios_list(const benchmark *done, article *out);

/* The cases with the lowest ratios. */
void ratios_list_worst(const benchmark *done, guint most, article *out);

/* Writes cases.csv, and benchmark.csv with a row for each configuration and profile. */
crowdcut_status ratios_save(const benchmark *done, const char *folder, crowdcut_error *err);

/* For each subject and level, a table of the peers, and a performance profile (Dolan and Moré,
 * 2002) if `plots`. */
void rivals_write(const benchmark *done, bool plots, article *out);
