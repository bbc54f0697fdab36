/* What a benchmark found, from its finished matches. */
#pragma once

#include "harness/benchmark/match.h"
#include "reports/article/article.h"

/* The tables against the best peers, and the mean ratios. */
void scoreboard_write(const GPtrArray *matches, article *out);

/* Writes benchmark.csv, with a row for each contender and profile. */
crowdcut_status scoreboard_save(const GPtrArray *matches, const char *folder, crowdcut_error *err);
