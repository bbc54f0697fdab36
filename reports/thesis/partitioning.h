/* The five tests of §6.3, from a study of all the thesis's partitioners on THESIS_RANKS. */
#pragma once

#include "reports/thesis/finding.h"
#include "reports/thesis/published.h"

/* The study must have it. */
const configuration *partitioning_configuration(const summary *study, thesis_test test,
                                                thesis_method method);

/* Our numbers beside the thesis's, and the plots of §6.3. */
void partitioning_describe(article *page, const summary *study);

/* thesis.csv, with a row for each cell of its tables. */
crowdcut_status partitioning_write_csv(const summary *study, const char *folder,
                                       crowdcut_error *err);
