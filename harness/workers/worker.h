/* The process that replays one batch. Runs live in a process of their own, so that a crash costs no
 * others their results, and libraries with global state can still use every core. */
#pragma once

#include "harness/cli/command.h"
#include "harness/workers/batch.h"

/* The program becomes a worker when this is its argument. */
#define WORKER_ARGUMENT "--worker"

/* Standard input is a file of a batch_watch, followed by a packed batch. */
exit_code worker_main(void);

/* Replays it in this process. Succeeds if runs fail, as long as the journal stores that. */
crowdcut_status play_batch(const batch *batch, batch_watch *watch, crowdcut_error *err);
