/* The subject against each peer on its own. */
#pragma once

#include "harness/benchmark/cases.h"
#include "reports/article/article.h"

/* For each subject and level, a table of the peers, and a performance profile (Dolan and Moré,
 * 2002) if `plots`. */
void rivals_write(const benchmark *done, bool plots, article *out);
