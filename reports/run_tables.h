/* The CSV files with a row for each run, step or configuration. */
#pragma once

#include "metrics/statistics/summary.h"

/* Writes runs.csv, timings.csv and steps.csv into the folder. */
crowdcut_status run_tables_write(const results *results, const char *folder, crowdcut_error *err);

/* Writes a file like runs.csv under another name. */
crowdcut_status run_tables_write_runs(const results *results, const char *folder, const char *name,
                                      crowdcut_error *err);

/* Writes summary.csv, with means and confidence intervals over the seeds. */
crowdcut_status run_tables_write_summary(const summary *study, const char *folder,
                                         crowdcut_error *err);
