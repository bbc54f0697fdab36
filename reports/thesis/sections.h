/* The sections of the reproduction's report, each with its findings. */
#pragma once

#include "reports/thesis/published.h"
#include "reports/thesis/timed_runs.h"

/* Partial against full synchronisation (§6.1), if there are such runs. Each setting's partial ones
 * must be followed by its full ones, and the agents must ascend within each rank count. */
void synchronisation_describe(article *page, GPtrArray *findings, const GArray *runs);

/* Strong and weak scaling (§6.2), if there are such runs. In each experiment the ranks must ascend
 * from 1, the reference, through at least three more counts. */
void scalability_describe(article *page, GPtrArray *findings, const GArray *runs);

/* From here on, `study` has all the thesis's partitioners on the five tests, on THESIS_RANKS. */
const configuration *partitioning_configuration(const summary *study, thesis_test test,
                                                thesis_method method);

/* Our numbers beside the thesis's, and the plots of §6.3. */
void partitioning_describe(article *page, const summary *study);

/* thesis.csv, with a row for each cell of its tables. */
crowdcut_status partitioning_write_csv(const summary *study, const char *folder,
                                       crowdcut_error *err);

/* What the thesis says of its partitioners, put as comparisons. */
void claims_add(GPtrArray *findings, const summary *study);
