/* What the ranks of a live run spent, as a file and for an article. */
#pragma once

#include "metrics/usage.h"
#include "reports/article/article.h"

/* Writes ranks.csv into the folder. */
crowdcut_status rank_table_write(const rank_usage *usage, int ranks, const char *folder,
                                 crowdcut_error *err);

/* Adds a table and a chart: of wall times, or of processor times where ranks shared cores. */
void rank_table_describe(article *out, const rank_usage *usage, int ranks, bool oversubscribed);
