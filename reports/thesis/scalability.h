/* Strong and weak scaling (§6.2). */
#pragma once

#include "reports/thesis/trials.h"

/* Adds the tables, the model, the plots and the findings, if there are such trials. In each
 * experiment the ranks must ascend from 1, the reference, through at least three more counts. */
void scalability_describe(article *page, GPtrArray *findings, const GArray *trials);
