/* The ranks of a live run: started on this machine with mpirun, or joined where the user's own
 * mpirun or srun has started them. */
#pragma once

#include "harness/cli/command.h"

/* The program becomes a rank when its arguments are this and the job's folder. */
#define RANK_ARGUMENT "--rank"

/* Runs a job whose journal is `folder`, and waits for it. A signal that would end this process
 * ends the ranks first. Given the job's frame count, or else 0, it shows progress. */
crowdcut_status launch_job(GBytes *packed_job, const char *folder, int ranks, int64_t frames,
                           crowdcut_error *err);

exit_code launched_main(const char *folder);

/* Once MPI runs, gives this process's rank, and sets --ranks to the number of processes. Fails on
 * rank 0 if the user has asked for another. */
crowdcut_status joined_start(settings *settings, int *rank, crowdcut_error *err);

/* Rank 0 has all ranks run a job, any number of times, and then dismisses the others, which have
 * been serving it. A rank that fails returns alone, and must end the others with MPI_Abort. */
crowdcut_status joined_run(GBytes *packed_job, crowdcut_error *err);
void joined_dismiss(void);
crowdcut_status joined_serve(crowdcut_error *err);
