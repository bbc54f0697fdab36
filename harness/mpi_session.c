#include "harness/mpi_session.h"

#include <glib.h>
#include <mpi.h>

int mpi_launched_size(void)
{
    const char *size = g_getenv("OMPI_COMM_WORLD_SIZE");
    if (!size && (g_getenv("PMIX_RANK") || g_getenv("PMI_RANK")))
        size = g_getenv("SLURM_STEP_NUM_TASKS");
    return size ? (int)g_ascii_strtoll(size, NULL, 10) : 0;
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
        if (mpi_launched_size() == 0 ||
            !g_regex_match_simple("^(OMPI|ORTE|PMIX?|SLURM)_", *entry, 0, 0))
            g_strv_builder_add(kept, *entry);
    return g_strv_builder_end(kept);
}
