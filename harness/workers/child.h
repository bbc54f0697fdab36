/* Starts a worker on this machine, and watches it. */
#pragma once

#include "harness/workers/batch.h"

typedef struct child child;

/* The caller owns the child. A failure to start it shows as its outcome. */
child *child_start(GBytes *packed_batch);

/* Call this often: time is charged to the run that has control at each call. Gives true, and the
 * outcome, once the worker has ended. */
bool child_poll(child *self, batch_outcome *outcome);

/* From 0 to 1. */
double child_progress(const child *self);

/* Ends the worker if it still runs. Accepts NULL. */
void child_destroy(child *self);
