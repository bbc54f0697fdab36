/* Only the first runs of a source are filmed, before anyone knows which will win. */
#pragma once

#include "harness/study/study.h"
#include "harness/workers/pool.h"

/* For the finished runs from `first` on. Makes the winners and runners-up again that have no film.
 */
crowdcut_status filming_complete(study *self, guint first, pool *pool, crowdcut_error *err);
