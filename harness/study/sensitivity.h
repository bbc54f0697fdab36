/* Tests whether a winner hangs on a tick or a view that was only assumed, by making the runs again
 * with a smaller and a larger value, or on the migrations that a sparse trace counts too low. */
#pragma once

#include "harness/study/study.h"
#include "harness/workers/pool.h"

/* For the finished runs from `first` on. Gives a source a caveat where another value lets another
 * configuration win clearly. */
crowdcut_status sensitivity_test(study *self, guint first, pool *pool, crowdcut_error *err);
