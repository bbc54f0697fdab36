/* A live run as each of its ranks is told of it: a batch of one run, spelt out. */
#pragma once

#include "harness/live/terms.h"
#include "harness/workers/batch.h"
#include "metrics/usage.h"
#include "partitioners/calls/choice.h"
#include "scenarios/source.h"

typedef struct job {
    batch batch; /* its journal is the folder for rank 0's files */
    live_terms terms;
    choice choice;
    source_options options;
    int64_t frames;
    GPtrArray *unpacked;
} job;

/* What rank 0 leaves beside the journal's entry for the run. */
typedef struct job_record {
    int64_t frames; /* fewer than the job's if the run was stopped */
    bool oversubscribed;
    bool followed_calls;       /* the algorithm's result is not replay's; see call_log.h */
    crowdcut_error difference; /* from replay; empty if none was found */
    rank_usage usage[];
} job_record;

/* The caller releases the path with g_free. */
char *job_record_path(const char *folder);

/* The simulation. On rank 0 it stores the run in the journal, writes the log, and fills the record.
 */
crowdcut_status engine_run(const job *job, job_record *outcome, crowdcut_error *err);

/* The check. Describes the first difference from replay, if any, and films the replay if asked. */
crowdcut_status audit_job(const job *job, job_record *record, crowdcut_error *err);

/* Collective. Runs the job, checks it on rank 0 and leaves the record there. A rank that fails
 * returns alone, and must end the others with MPI_Abort. */
crowdcut_status rank_run(GBytes *packed_job, crowdcut_error *err);
