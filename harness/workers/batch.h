/* A piece of work for one worker process: runs that share one pass over a movement. */
#pragma once

#include "harness/cli/settings.h"
#include "partitioners/calls/choice.h"

#define ASSIGNMENTS_NAME "assignments.csv"

/* Some successive frames of a source, replayed as if they were all of it. {0} is the whole. */
typedef struct stretch {
    int64_t first, frames;
} stretch;

typedef struct batch_run {
    size_t number; /* in the study and its journal */
    uint64_t seed;
    double sector_size, view, interval, linger;
    int ranks, every;
    bool filmed;
} batch_run;

typedef struct batch_terms {
    crowdcut_costs costs;
    stretch stretch;
    double step_s;
    double timeout_s; /* for each run; 0 for none */
    int threads;
} batch_terms;

/* Borrows everything. */
typedef struct batch {
    batch_terms terms;
    const settings *settings;
    const char *source;      /* as source_open takes it */
    const char *journal;     /* the folder for the runs' outcomes */
    const char *assignments; /* the folder for assignments.csv, or "" */
    size_t run_count;
    const batch_run *runs;
    const char **partitioners; /* by run */
} batch;

/* A run's partitioner, at the run's pace. The plug-ins must be loaded. */
crowdcut_status batch_choice(const batch *self, size_t run, choice *out, crowdcut_error *err);

/* As bytes for another process of the same build. */
GBytes *batch_pack(const batch *self);

/* *out borrows from the array returned, which the caller releases with g_ptr_array_unref. */
GPtrArray *batch_unpack(GBytes *packed, batch *out);

/* What a worker and the process that started it both see, so that it outlasts a crash. */
typedef struct batch_watch {
    volatile int active; /* the run that has control, or CROWDCUT_NONE */
    volatile double progress;
    bool finished;
    crowdcut_status status;
    crowdcut_error error;
} batch_watch;

typedef enum batch_ending {
    BATCH_DONE,      /* every run is in the journal */
    BATCH_CRASHED,   /* the worker died, perhaps in the suspect */
    BATCH_TIMED_OUT, /* the suspect took too long */
    BATCH_STOPPED    /* the study cannot go on: the disk is full, or it was told to end */
} batch_ending;

typedef struct batch_outcome {
    batch_ending ending;
    int suspect; /* a run of the batch, or CROWDCUT_NONE */
    crowdcut_error reason;
} batch_outcome;
