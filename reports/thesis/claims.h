/* What the thesis says of its partitioners, put as comparisons. */
#pragma once

#include "reports/thesis/finding.h"

/* The study is as for partitioning.h. */
void claims_add(GPtrArray *findings, const summary *study);
