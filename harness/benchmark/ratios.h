/* What a benchmark found. `sources` holds each benchmark_source, after its run. */
#pragma once

#include "harness/benchmark/cases.h"
#include "reports/article/article.h"

/* A table of cases for each cost profile, level and set of peers, and their summary. */
void ratios_write(const GPtrArray *sources, article *out);

/* Writes benchmark.csv, with a row for each configuration and profile. */
crowdcut_status ratios_save(const GPtrArray *sources, const char *folder, crowdcut_error *err);
