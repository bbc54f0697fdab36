/* Presents judged findings. */
#pragma once

#include "reports/thesis/finding.h"

/* How many hold, and a table of all. */
void verdicts_tabulate(article *page, const GPtrArray *findings);

/* For each, the criterion and the comparisons that decide it. */
void verdicts_explain(article *page, const GPtrArray *findings);

/* findings.csv, with a row for each comparison. */
crowdcut_status verdicts_write_csv(const GPtrArray *findings, const char *folder,
                                   crowdcut_error *err);
