/* The distributed simulation, after Thiel's thesis (sections 3.2, 4.1.2 and 4.6). */
#pragma once

#include "harness/live/job.h"

/* Collective over MPI_COMM_WORLD. On rank 0 it stores the run in the job's journal, writes the log,
 * and fills `usage` for every rank. A rank that fails returns alone, and must end the job. */
crowdcut_status engine_run(const job *job, rank_usage *usage, crowdcut_error *err);
