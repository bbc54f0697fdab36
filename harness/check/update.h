/* Accepts the reruns as the new baseline. */
#pragma once

#include "harness/check/rerun.h"

/* Renews those of the folder's files that replay can make, and adds none. Each is replaced in one
 * step, so whenever this is interrupted, the folder is a whole baseline. */
crowdcut_status update_baseline(rerun *made, crowdcut_error *err);
