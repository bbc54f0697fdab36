/* A live run as each of its ranks is told of it: a batch of one run, spelt out. */
#pragma once

#include "harness/live/terms.h"
#include "harness/workers/batch.h"
#include "metrics/usage.h"
#include "partitioners/core/choice.h"
#include "scenarios/source.h"

typedef struct job {
    batch batch; /* its journal is the folder for rank 0's files */
    live_terms terms;
    choice choice;
    source_options options;
    int64_t frames;
    GPtrArray *unpacked;
} job;

/* Loads the plug-ins too. Release even on failure. */
crowdcut_status job_unpack(GBytes *packed, job *out, crowdcut_error *err);
void job_release(job *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(job, job_release)

/* What rank 0 leaves beside the journal's entry for the run. */
typedef struct job_record {
    bool oversubscribed;
    crowdcut_error difference; /* from replay; empty if none was found */
    rank_usage usage[];
} job_record;

/* The caller releases the path with g_free. */
char *job_record_path(const char *folder);
