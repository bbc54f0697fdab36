/* Picks one run of a table that holds several: by the value in a column, or, where no column tells
 * them apart, by counting how often the times start over. */
#pragma once

#include "scenarios/traces/table/schema.h"

/* Sets the schema's conditions to the first row's run, so that the first rows can be sampled
 * whichever is wanted. */
crowdcut_status runs_find(const reading *from, const cells *names, schema *table,
                          crowdcut_error *err);

/* Changes them to the run that --run asks for. */
void runs_choose(const reading *from, schema *table);

/* Follows the rows in the file's order. Starts as {0}. */
typedef struct run_counter {
    int64_t wanted; /* from 1; 0 keeps all */
    int64_t count, rows;
    int64_t second_line; /* where the second run starts */
    row first, last;
    bool by_agent; /* the rows go agent by agent, not frame by frame */
} run_counter;

crowdcut_status runs_start(const reading *from, const schema *table, run_counter *out,
                           crowdcut_error *err);

/* Drops the rows of other runs. */
void runs_filter(run_counter *self, GArray *rows);

/* After the last row: fails if the wanted run was not there. */
crowdcut_status runs_check_count(const run_counter *self, crowdcut_error *err);

/* The same for a table, and leaves advice for the case that ids turn out to be duplicates. */
crowdcut_status runs_finish(const run_counter *self, reading *from, const schema *table,
                            crowdcut_error *err);
