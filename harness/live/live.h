/* One run on real MPI ranks, from its settings to its outcome. */
#pragma once

#include "harness/live/terms.h"
#include "harness/study/study.h"
#include "metrics/usage.h"

typedef struct live_outcome {
    study *study;          /* with the one source and the one run */
    const run_result *run; /* as the ranks counted it */
    int64_t frames;        /* that were run */
    bool stopped;          /* before the source's end */
    bool followed_calls;   /* as in job_record */
    live_terms terms;
    const rank_usage *usage; /* by rank */
    bool oversubscribed;     /* some machine had more ranks than cores */
    const char *difference;  /* the first from replay; NULL if there was none, or no check */

    settings settings;
    char *scratch;
    GBytes *record;
} live_outcome;

/* Starts mpirun on this machine and waits for it. The settings, which are copied, have one source
 * and one value for each option. Scratch files go to a new folder within
 * `work`. The caller owns *out, even on failure. */
crowdcut_status live_run(const settings *settings, const char *work, live_outcome **out,
                         crowdcut_error *err);

/* The steps of live_run before and after the ranks' work, for a process that is one of them. The
 * caller owns *job too, which is for rank_run. */
crowdcut_status live_prepare(const settings *settings, const char *work, live_outcome **out,
                             GBytes **job, crowdcut_error *err);
crowdcut_status live_collect(live_outcome *self, crowdcut_error *err);

void live_outcome_destroy(live_outcome *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(live_outcome, live_outcome_destroy)
