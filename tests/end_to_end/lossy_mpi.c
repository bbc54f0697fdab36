/* Linked into a copy of the program, this loses one agent in transit. $LOSE says whether it is a
 * "halo" agent or a "migrant"; the loss hits rank 1's twentieth message of that kind. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#include "metrics/usage.h"
#include "partitioners/distributed/communicator.h"
#include "scenarios/crowd/crowd.h"

static bool is_lost(const char *kind, MPI_Comm comm)
{
    static int messages;
    int rank = 0;
    MPI_Comm_rank(comm, &rank);
    return rank == 1 && strcmp(getenv("LOSE"), kind) == 0 && ++messages == 20;
}

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    int size = 0;
    MPI_Type_size(datatype, &size);
    if (comm == MPI_COMM_WORLD && count > 0 && tag == CHANNEL_HALO && is_lost("halo", comm))
        count -= (int)sizeof(crowd_position) / size;
    return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap names these. */
__typeof__(communicator_exchange) __real_communicator_exchange, __wrap_communicator_exchange;

crowdcut_status __wrap_communicator_exchange(communicator *self, crowdcut_status status,
                                             const int *to, crowdcut_records *records,
                                             crowdcut_error *err)
{
    if (records->count > 0 && records->size == sizeof(crowd_agent) && is_lost("migrant", self->mpi))
        records->count--;
    return __real_communicator_exchange(self, status, to, records, err);
}
/* NOLINTEND(bugprone-reserved-identifier) */
