/* Partial against full synchronisation (§6.1). */
#pragma once

#include "reports/thesis/timed_runs.h"

/* Adds the table, the plots and the findings, if there are such runs. Each setting's partial ones
 * must be followed by its full ones, and the agents must ascend within each rank count. */
void synchronisation_describe(article *page, GPtrArray *findings, const GArray *runs);
