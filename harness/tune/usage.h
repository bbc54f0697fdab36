/* How to apply a pick: lines for LAMMPS, or else options and a library call. */
#pragma once

#include "harness/study/study.h"
#include "reports/article/article.h"

/* `suffix` is that of the files with LAMMPS's lines. */
void usage_describe(article *advice, const study *study, const run_result *pick,
                    const char *suffix);
