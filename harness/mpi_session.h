/* Starting and ending MPI, which a process does only when it needs it. */
#pragma once

#include "partitioners/crowdcut.h"

/* How many processes mpirun or srun started together with this one; 0 if neither did. */
int mpi_launched_size(void);

/* Refuses to be one of several processes that Open MPI cannot join, since each would do all the
 * work and write the same files. */
crowdcut_status mpi_check_launcher(crowdcut_error *err);

/* Joins the processes that were launched together, or else starts quickly as a world of one. Does
 * nothing if MPI is running. */
crowdcut_status mpi_start(crowdcut_error *err);

/* Does nothing unless MPI is running. */
void mpi_stop(void);

/* This process's environment without the traces of mpirun or srun, for a child that is not part of
 * the job. Release with g_strfreev. */
char **mpi_unlaunched_environment(void);
