/* What the Python package needs beyond the public headers. ctypes loads it with the library. */
#include "partitioners/crowdcut_mpi.h"
#include "scenarios/boxes.h"

CROWDCUT_API crowdcut_status crowdcut_bridge_create(const crowdcut_config *config, int comm,
                                                    crowdcut_partitioner **out,
                                                    crowdcut_error *err);
CROWDCUT_API crowdcut_status crowdcut_bridge_boxes(const crowdcut_call *call, const int *rank,
                                                   crowdcut_cut *cuts, int *owner,
                                                   crowdcut_error *err);

/* The Fortran handle of a communicator is an int in every MPI. */
crowdcut_status crowdcut_bridge_create(const crowdcut_config *config, int comm,
                                       crowdcut_partitioner **out, crowdcut_error *err)
{
    int started = 0;
    MPI_Initialized(&started);
    if (!started)
        return crowdcut_fail(
            err, CROWDCUT_ERR_SYSTEM,
            "mpi4py uses another MPI than crowdcut; build both with the same mpicc");
    return crowdcut_mpi_create(config, MPI_Comm_f2c(comm), out, err);
}

crowdcut_status crowdcut_bridge_boxes(const crowdcut_call *call, const int *rank,
                                      crowdcut_cut *cuts, int *owner, crowdcut_error *err)
{
    return boxes_recover(call, rank, cuts, owner, err);
}
