/* Divides a study's missing runs into batches. */
#pragma once

#include "harness/study/study.h"

typedef struct planned_batch {
    GArray *runs;   /* of guint, their numbers; all on one movement */
    double effort;  /* an estimate, in arbitrary units */
    double bytes;   /* an estimate of its peak memory */
    bool suspected; /* its one run was to blame for a crash */
} planned_batch;

/* What replaying a frame takes, in the unit of effort. */
static inline double plan_frame_effort(double agents)
{
    return agents + 1000;
}

planned_batch *planned_batch_create(const study *study, const guint *runs, guint count);
void planned_batch_destroy(void *self);

static inline guint planned_run(const planned_batch *self, guint position)
{
    return g_array_index(self->runs, guint, position);
}

/* The batches for the runs that are not done, the longest first. The caller owns them all. */
GQueue *plan_batches(const study *study, int slots);
