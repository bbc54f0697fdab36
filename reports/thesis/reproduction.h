/* Sets what was measured beside the thesis. */
#pragma once

#include "reports/article/article.h"

/* Writes findings.csv, thesis.csv and live.csv into the folder, and adds the verdicts to `opening`
 * and the rest to `sections`. `replays` is as for sections.h, and `runs` holds those of
 * timed_runs.h; either may be without runs. */
crowdcut_status reproduction_publish(const results *replays, const GArray *runs, article *opening,
                                     article *sections, const char *folder, crowdcut_error *err);
