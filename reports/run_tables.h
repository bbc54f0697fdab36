/* The tables with a row for each run, or for each of its steps. */
#pragma once

#include "metrics/results.h"
#include "scenarios/io/csv.h"

/* The columns that tell settings apart, from `source` to `view`. */
void csv_setting_header(csv_writer *self);
void csv_setting(csv_writer *self, const run_result *run);

/* Writes runs.csv, timings.csv and steps.csv into the folder. */
crowdcut_status run_tables_write(const results *results, const char *folder, crowdcut_error *err);

/* Writes a file like runs.csv under another name. */
crowdcut_status run_tables_write_runs(const results *results, const char *folder, const char *name,
                                      crowdcut_error *err);
