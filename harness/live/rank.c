#include "harness/live/rank.h"

#include <mpi.h>
#include <sched.h>

#include "harness/live/audit.h"
#include "harness/live/engine/engine.h"
#include "partitioners/core/status.h"
#include "plots/file.h"

enum { POLL_US = 5000 };

/* Whether any machine has more ranks than the cores that they may use. */
static bool is_oversubscribed(void)
{
    MPI_Comm machine;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0)
        memset(&cores, 0xff, sizeof cores); /* it has more than the set can hold */
    MPI_Allreduce(MPI_IN_PLACE, &cores, sizeof cores, MPI_BYTE, MPI_BOR, machine);
    int ranks = 0;
    MPI_Comm_size(machine, &ranks);
    MPI_Comm_free(&machine);
    bool crowded = ranks > CPU_COUNT(&cores);
    MPI_Allreduce(MPI_IN_PLACE, &crowded, 1, MPI_C_BOOL, MPI_LOR, MPI_COMM_WORLD);
    return crowded;
}

/* MPI's own barrier spins, and would take the cores from the check. */
static void doze_until_all_are_done(void)
{
    MPI_Request barrier;
    MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
    for (int done = 0; MPI_Test(&barrier, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done;)
        g_usleep(POLL_US);
}

crowdcut_status rank_run(GBytes *packed_job, crowdcut_error *err)
{
    g_auto(job) job;
    TRY(job_unpack(packed_job, &job, err));
    const size_t size = sizeof(job_record) + (size_t)job.batch.runs->ranks * sizeof(rank_usage);
    g_autofree job_record *record = g_malloc0(size);
    record->oversubscribed = is_oversubscribed();
    TRY(engine_run(&job, record->usage, err));

    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) {
        /* Before MPI ends, since some partitioners need it in replay too. */
        if (job.terms.check)
            TRY(audit_job(&job, &record->difference, err));
        g_autofree char *path = job_record_path(job.batch.journal);
        TRY(file_write(path, record, size, err));
    }
    doze_until_all_are_done();
    return CROWDCUT_OK;
}
