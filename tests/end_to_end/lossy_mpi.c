/* Linked into a copy of the program, this loses one agent in transit. $LOSE says whether it is a
 * "halo" agent or a "migrant"; the loss hits rank 1's twentieth message of that kind. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#include "metrics/usage.h"
#include "scenarios/crowd/crowd.h"

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    static int messages;
    const bool halo = strcmp(getenv("LOSE"), "halo") == 0;
    int rank = 0;
    int size = 0;
    MPI_Comm_rank(comm, &rank);
    MPI_Type_size(datatype, &size);
    if (rank == 1 && count > 0 && tag == (halo ? CHANNEL_HALO : CHANNEL_MIGRATION) &&
        ++messages == 20)
        count -= (int)(halo ? sizeof(crowd_position) : sizeof(crowd_agent)) / size;
    return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}
