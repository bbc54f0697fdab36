#include "harness/live/launch.h"

#include <mpi.h>

#include "harness/live/job.h"
#include "partitioners/core/status.h"

crowdcut_status joined_start(settings *settings, int *rank, crowdcut_error *err)
{
    int ranks = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const number_list asked = settings->ranks;
    if (*rank == 0 && (asked.count > 1 || (asked.count == 1 && asked.at[0] != ranks)))
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "--ranks is %g, but %d processes were started; leave it out",
                             asked.at[asked.count - 1], ranks);
    settings->ranks = number_list_of(ranks);
    return CROWDCUT_OK;
}

/* A job goes out as its size and then its bytes. A size of 0 dismisses. */
static int share_size(int size)
{
    MPI_Bcast(&size, 1, MPI_INT, 0, MPI_COMM_WORLD);
    return size;
}

crowdcut_status joined_run(GBytes *packed_job, crowdcut_error *err)
{
    const int size = share_size((int)g_bytes_get_size(packed_job));
    MPI_Bcast((void *)g_bytes_get_data(packed_job, NULL), size, MPI_BYTE, 0, MPI_COMM_WORLD);
    return rank_run(packed_job, err);
}

void joined_dismiss(void)
{
    share_size(0);
}

crowdcut_status joined_serve(crowdcut_error *err)
{
    for (int size = 0; (size = share_size(0)) > 0;) {
        void *bytes = g_malloc((gsize)size);
        g_autoptr(GBytes) job = g_bytes_new_take(bytes, (gsize)size);
        MPI_Bcast(bytes, size, MPI_BYTE, 0, MPI_COMM_WORLD);
        TRY(rank_run(job, err));
    }
    return CROWDCUT_OK;
}
