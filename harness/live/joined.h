/* Live runs on the processes that the user's own mpirun or srun has started. */
#pragma once

#include "harness/cli/settings.h"

/* Once MPI runs, gives this process's rank, and sets --ranks to the number of processes. Fails on
 * rank 0 if the user has asked for another. */
crowdcut_status joined_start(settings *settings, int *rank, crowdcut_error *err);

/* Rank 0 has all ranks run a job, any number of times, and then dismisses the others, which have
 * been serving it. A rank that fails returns alone, and must end the others with MPI_Abort. */
crowdcut_status joined_run(GBytes *packed_job, crowdcut_error *err);
void joined_dismiss(void);
crowdcut_status joined_serve(crowdcut_error *err);
