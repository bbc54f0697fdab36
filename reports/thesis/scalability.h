/* Strong and weak scaling (§6.2). */
#pragma once

#include "reports/thesis/timed_runs.h"

/* Adds the tables, the model, the plots and the findings, if there are such runs. In each
 * experiment the ranks must ascend from 1, the reference, through at least three more counts. */
void scalability_describe(article *page, GPtrArray *findings, const GArray *runs);
