#include "harness/live/job.h"

#include <mpi.h>
#include <sched.h>

#include "harness/catalogue.h"
#include "harness/cli/options.h"
#include "partitioners/core/status.h"
#include "scenarios/given.h"
#include "scenarios/io/file.h"

enum { POLL_US = 5000 };

/* Loads the plug-ins too. Release even on failure. */
static crowdcut_status job_unpack(GBytes *packed, job *out, crowdcut_error *err)
{
    *out = (job){0};
    out->unpacked = batch_unpack(packed, &out->batch);
    const settings *settings = out->batch.settings;
    const batch_run *run = out->batch.runs;
    out->frames = out->batch.terms.stretch.frames;
    out->terms = live_terms_of(settings, out->frames);
    TRY(catalogue_load_plugins(settings, err));
    TRY(batch_choice(&out->batch, 0, &out->choice, err));
    TRY(options_for_source(settings, &out->options, err));
    given_choose_frames(&out->choice, &out->options);
    out->options.ranks = run->ranks;
    out->options.threads = 1; /* a rank has one core */
    return CROWDCUT_OK;
}

static void job_release(job *self)
{
    g_clear_pointer(&self->unpacked, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(job, job_release)

char *job_record_path(const char *folder)
{
    return g_build_filename(folder, "record", NULL);
}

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
static void sleeping_barrier(void)
{
    MPI_Request barrier;
    MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
    for (int done = 0; MPI_Test(&barrier, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done;)
        g_usleep(POLL_US);
}

crowdcut_status rank_run(GBytes *packed, crowdcut_error *err)
{
    g_auto(job) job;
    TRY(job_unpack(packed, &job, err));
    const size_t size = sizeof(job_record) + (size_t)job.batch.runs->ranks * sizeof(rank_usage);
    g_autofree job_record *record = g_malloc0(size);
    record->oversubscribed = is_oversubscribed();
    TRY(engine_run(&job, record, err));

    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) {
        /* Before MPI ends, since some partitioners need it in replay too. */
        if (job.terms.check)
            TRY(audit_job(&job, record, err));
        g_autofree char *path = job_record_path(job.batch.journal);
        TRY(file_write(path, record, size, err));
    }
    sleeping_barrier();
    return CROWDCUT_OK;
}
