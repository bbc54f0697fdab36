/* Replays a batch in this process, and stores its runs in the journal. */
#pragma once

#include "harness/workers/batch.h"

/* Succeeds if runs fail, as long as that is stored. */
crowdcut_status play_batch(const batch *batch, batch_watch *watch, crowdcut_error *err);
