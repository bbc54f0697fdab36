/* Starting the ranks on this machine with mpirun: both the launcher's side and a rank's. */
#pragma once

#include "harness/cli/command.h"

/* The program becomes a rank when its arguments are this and the job's folder. */
#define RANK_ARGUMENT "--rank"

/* Runs a job whose journal is `folder`, and waits for it. A signal that would end this process
 * ends the ranks first. Given the job's frame count, or else 0, it shows progress. */
crowdcut_status launch_job(GBytes *packed_job, const char *folder, int ranks, int64_t frames,
                           crowdcut_error *err);

exit_code launched_main(const char *folder);
