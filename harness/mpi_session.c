#include "harness/mpi_session.h"

#include <glib.h>
#include <mpi.h>

static int number_in(const char *variable)
{
    const char *text = g_getenv(variable);
    return text ? (int)g_ascii_strtoll(text, NULL, 10) : 0;
}

int mpi_launched_size(void)
{
    if (g_getenv("OMPI_COMM_WORLD_SIZE"))
        return number_in("OMPI_COMM_WORLD_SIZE");
    return g_getenv("PMIX_RANK") ? number_in("SLURM_STEP_NUM_TASKS") : 0;
}

crowdcut_status mpi_check_launcher(crowdcut_error *err)
{
    if (mpi_launched_size() > 0)
        return CROWDCUT_OK;
    /* Of the tasks of `srun --pty`, only one has the user's shell. */
    const int tasks = g_getenv("SLURM_PTY_PORT") ? 1 : number_in("SLURM_STEP_NUM_TASKS");
    if (tasks > 1)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "srun started %d tasks that cannot reach each other; use srun "
                             "--mpi=pmix, or mpirun. If each is to work alone, start them with "
                             "`env -u SLURM_STEP_NUM_TASKS crowdcut`",
                             tasks);
    if (number_in("PMI_SIZE") > 1)
        return crowdcut_fail(
            err, CROWDCUT_ERR_PARAM,
            "the launcher of another MPI, such as MPICH, started %d processes that "
            "cannot reach each other; use Open MPI's mpirun (mpirun.openmpi)",
            number_in("PMI_SIZE"));
    return CROWDCUT_OK;
}

/* Whether a variable would make Open MPI take a process for part of a job. It aborts on the
 * variables of a Slurm step that it cannot join. Outside a job, OMPI_MCA_ ones are the user's. */
static bool is_from_launcher(const char *entry)
{
    return g_regex_match_simple(mpi_launched_size() > 0 ? "^(OMPI|ORTE|PMIX?|SLURM)_"
                                                        : "^(PMI|SLURM)_",
                                entry, G_REGEX_RAW, 0);
}

static bool is_running(void)
{
    int started = 0;
    int ended = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    return started && !ended;
}

crowdcut_status mpi_start(crowdcut_error *err)
{
    if (is_running())
        return CROWDCUT_OK;
    if (mpi_launched_size() == 0) {
        g_auto(GStrv) names = g_listenv();
        for (char **name = names; *name; name++)
            if (is_from_launcher(*name))
                g_unsetenv(*name);
        /* Else Open MPI starts a daemon, needs ssh, and probes for networks. */
        g_setenv("OMPI_MCA_ess_singleton_isolated", "1", TRUE);
        g_setenv("OMPI_MCA_pml", "ob1", TRUE);
        g_setenv("OMPI_MCA_btl", "self", TRUE);
        /* Its own handlers would turn a crash into pages of text. */
        g_setenv("OMPI_MCA_opal_signal", "", FALSE);
    }
    int provided = 0;
    if (MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided) != MPI_SUCCESS)
        return crowdcut_fail(err, CROWDCUT_ERR_SYSTEM, "cannot start MPI");
    return CROWDCUT_OK;
}

void mpi_stop(void)
{
    if (is_running())
        MPI_Finalize();
}

char **mpi_unlaunched_environment(void)
{
    g_auto(GStrv) all = g_get_environ();
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    for (char **entry = all; *entry; entry++)
        if (!is_from_launcher(*entry))
            g_strv_builder_add(kept, *entry);
    return g_strv_builder_end(kept);
}
