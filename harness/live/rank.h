/* What each process of a live run does, once MPI has started. */
#pragma once

#include <glib.h>

#include "partitioners/crowdcut.h"

/* Collective. Runs the job, checks it on rank 0 and leaves the record there. A rank that fails
 * returns alone, and must end the others with MPI_Abort. */
crowdcut_status rank_run(GBytes *packed_job, crowdcut_error *err);
