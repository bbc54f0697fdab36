/* What `tune` tells the user. */
#pragma once

#include "harness/tune/tuning.h"
#include "reports/article/article.h"

/* The tunings are confirmed, and in ascending order of ranks. The caller owns the article. */
article *advice_create(const tuning *tunings, guint count);

/* For LAMMPS, writes before-box.lmp and before-run.lmp for the last rank count that pays. With
 * several counts, each also gets a pair of its own. */
crowdcut_status advice_save(const tuning *tunings, guint count, const char *folder,
                            crowdcut_error *err);

/* How to apply a pick: options and a library call, or LAMMPS's lines in files with that suffix. */
void usage_describe(article *advice, const study *study, const run_result *pick,
                    const char *suffix);
