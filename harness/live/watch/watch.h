/* The ranks' side of --watch: they take snapshots for the page, and pause, step or stop for it. */
#pragma once

#include "harness/live/engine/comm.h"
#include "harness/live/job.h"
#include "plots/scene.h"

typedef struct watch watch;

/* Rank 0 starts the server, and prints its address. The caller owns *out, even on failure. */
crowdcut_status watch_create(const job *job, double weight_unit, comm *comm, watch **out,
                             crowdcut_error *err);
/* Accepts NULL. */
void watch_destroy(watch *self);

/* Collective. Takes each of the source's own frames when it is done, as this rank has it: with its
 * own counts and migrations, and without `agent_rank`. Gives whether the run is to go on. Snapshots
 * and pauses leave no mark on the rank's usage. */
bool watch_frame(watch *self, const scene *own);
