#include "harness/live/launch.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/cli/interrupt.h"
#include "harness/cli/progress.h"
#include "harness/live/engine/frame_log.h"
#include "harness/live/job.h"
#include "harness/mpi_session.h"
#include "partitioners/core/status.h"
#include "scenarios/io/file.h"

enum { POLL_US = 5000, MOST_CROWDED_RANKS = 128 };

static const char JOB[] = "job", FAILURE[] = "failure", MESSAGES[] = "messages";

typedef struct failure {
    crowdcut_status status;
    crowdcut_error error;
} failure;

/* The environment overrides these. */
static const char *const MPI_DEFAULTS[][2] = {
    /* One machine needs no ssh, and no search for networks. */
    {"OMPI_MCA_plm", "isolated"},
    {"OMPI_MCA_pml", "ob1"},
    {"OMPI_MCA_btl", "self,vader"},
    /* Costs little on an idle machine, and saves a thousandfold on a busy one. */
    {"OMPI_MCA_mpi_yield_when_idle", "1"},
    /* End at once, and without pages of text. */
    {"OMPI_MCA_odls_base_sigkill_timeout", "0"},
    {"OMPI_MCA_opal_signal", ""},
};

/* Listeners are bound to loopback, so that is the address that they must give out. */
static const char *const MPI_INTERFACES[] = {"OMPI_MCA_oob_tcp_if_", "OMPI_MCA_btl_tcp_if_"};

extern const char loopback_library[], loopback_library_end[];

/* A killed mpirun leaves its files in these, so they are ours to remove. */
static const char *const MPI_FOLDERS[] = {"OMPI_MCA_btl_vader_backing_directory",
                                          "OMPI_MCA_orte_tmpdir_base"};

exit_code launched_main(const char *folder)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    g_autofree char *job_path = g_build_filename(folder, JOB, NULL);
    g_autoptr(GBytes) job = NULL;
    failure met = {0};
    if (file_read(job_path, &job, &met.error) != CROWDCUT_OK ||
        mpi_start(&met.error) != CROWDCUT_OK)
        return command_finish(CROWDCUT_ERR_SYSTEM, &met.error);
    met.status = rank_run(job, &met.error);
    if (met.status != CROWDCUT_OK) {
        g_autofree char *path = g_build_filename(folder, FAILURE, NULL);
        if (file_write(path, &met, sizeof met, NULL) != CROWDCUT_OK)
            command_finish(met.status, &met.error);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILED);
    }
    mpi_stop();
    return EXIT_DONE;
}

/* In a group of its own, mpirun gets one signal, from us; on a second it would leave its ranks. */
static void set_apart(G_GNUC_UNUSED void *unused)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    signal(SIGTTOU, SIG_IGN);
}

/* Preloads preload/loopback.c from memory, since scratch folders often forbid running code. The
 * file stays open for all the jobs of this process. */
static crowdcut_status keep_to_loopback(char ***environment, crowdcut_error *err)
{
    static int library = -1;
    const ssize_t size = loopback_library_end - loopback_library;
    if (library < 0 && ((library = memfd_create("loopback", MFD_CLOEXEC)) < 0 ||
                        write(library, loopback_library, (size_t)size) != size))
        return fail_write("the library that keeps MPI on loopback", err);
    const char *others = g_environ_getenv(*environment, "LD_PRELOAD");
    g_autofree char *process = g_file_read_link("/proc/self", NULL);
    g_autofree char *all =
        g_strdup_printf("%s /proc/%s/fd/%d", others ? others : "", process, library);
    *environment = g_environ_setenv(*environment, "LD_PRELOAD", all, TRUE);
    for (size_t i = 0; i < G_N_ELEMENTS(MPI_INTERFACES); i++) {
        g_autofree char *include = g_strconcat(MPI_INTERFACES[i], "include", NULL);
        g_autofree char *exclude = g_strconcat(MPI_INTERFACES[i], "exclude", NULL);
        *environment =
            g_environ_setenv(g_environ_unsetenv(*environment, exclude), include, "lo", TRUE);
    }
    return CROWDCUT_OK;
}

static crowdcut_status start_mpirun(const char *folder, const char *shared, int ranks, int messages,
                                    GPid *pid, crowdcut_error *err)
{
    g_auto(GStrv) environment = mpi_unlaunched_environment();
    TRY(keep_to_loopback(&environment, err));
    for (size_t i = 0; i < G_N_ELEMENTS(MPI_DEFAULTS); i++)
        environment = g_environ_setenv(environment, MPI_DEFAULTS[i][0], MPI_DEFAULTS[i][1], FALSE);
    for (size_t i = 0; shared && i < G_N_ELEMENTS(MPI_FOLDERS); i++)
        environment = g_environ_setenv(environment, MPI_FOLDERS[i], shared, FALSE);
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *count = g_strdup_printf("%d", ranks);
    g_autofree char *host = g_strdup_printf("localhost:%d", ranks);
    g_autofree char *place = g_canonicalize_filename(folder, NULL);
    const char *const words[] = {"mpirun",
                                 "--allow-run-as-root",
                                 "--oversubscribe",
                                 "--bind-to",
                                 "none",
                                 "--host",
                                 host,
                                 "-n",
                                 count,
                                 program,
                                 RANK_ARGUMENT,
                                 place,
                                 NULL};
    g_autoptr(GError) error = NULL;
    if (g_spawn_async_with_fds(NULL, (char **)words, environment,
                               G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, set_apart, NULL,
                               pid, -1, -1, messages, &error))
        return CROWDCUT_OK;
    return crowdcut_fail(err, CROWDCUT_ERR_SYSTEM, "%s; install Open MPI (openmpi-bin)",
                         error->message);
}

/* The log tells how far the run has come. Gives mpirun's wait status. */
static int await_mpirun(GPid pid, const char *folder, int64_t frames)
{
    progress bar = progress_start("live");
    bool told_to_end = false;
    int wait_status = 0;
    for (; waitpid(pid, &wait_status, WNOHANG) == 0; g_usleep(POLL_US)) {
        if (interrupt_is_pending() && !told_to_end)
            told_to_end = kill(pid, SIGTERM) == 0;
        if (frames > 0 && progress_is_due(&bar)) {
            const int64_t done = frame_log_frames(folder);
            bar.label = done < frames ? "live" : "live, checking";
            progress_show(&bar, (double)done / (double)frames);
        }
    }
    progress_end(&bar);
    return wait_status;
}

/* A rank's own reason replaces what mpirun has to say. */
static crowdcut_status explain(int wait_status, const char *folder, const char *messages_path,
                               crowdcut_error *err)
{
    g_autofree char *failure_path = g_build_filename(folder, FAILURE, NULL);
    g_autoptr(GBytes) reason = NULL;
    if (file_read(failure_path, &reason, NULL) == CROWDCUT_OK) {
        const failure *met = g_bytes_get_data(reason, NULL);
        return crowdcut_fail(err, met->status, "%s", met->error.message);
    }
    g_autofree char *messages = NULL;
    if (g_file_get_contents(messages_path, &messages, NULL, NULL))
        fputs(messages, stderr);
    if (wait_status == 0)
        return CROWDCUT_OK;
    if (WIFSIGNALED(wait_status))
        return crowdcut_fail(err, CROWDCUT_ERR_SYSTEM, "mpirun was ended by a signal (%s)",
                             g_strsignal(WTERMSIG(wait_status)));
    const int signal_number = WEXITSTATUS(wait_status) - 128;
    if (signal_number > 0 && signal_number < NSIG)
        return crowdcut_fail(err, CROWDCUT_ERR_SYSTEM, "a rank was ended by a signal (%s)%s",
                             g_strsignal(signal_number),
                             signal_number == SIGKILL ? ", perhaps for lack of memory" : "");
    return crowdcut_fail(err, CROWDCUT_ERR_SYSTEM, "the ranks failed; mpirun ended with status %d",
                         WEXITSTATUS(wait_status));
}

crowdcut_status launch_job(GBytes *packed_job, const char *folder, int ranks, int64_t frames,
                           crowdcut_error *err)
{
    const int most_ranks = MAX(MOST_CROWDED_RANKS, (int)g_get_num_processors());
    if (ranks > most_ranks)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "--ranks is %d, and live starts at most %d processes on this machine; "
                             "run it under mpirun on more machines, or replay with compare",
                             ranks, most_ranks);
    g_autofree char *job_path = g_build_filename(folder, JOB, NULL);
    g_autofree char *messages_path = g_build_filename(folder, MESSAGES, NULL);
    TRY(file_write(job_path, g_bytes_get_data(packed_job, NULL), g_bytes_get_size(packed_job),
                   err));
    const int messages = open(messages_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (messages < 0)
        return fail_write(messages_path, err);

    interrupt_defer();
    char pattern[] = "/dev/shm/crowdcut-XXXXXX";
    const char *shared = g_mkdtemp(pattern);
    GPid pid = 0;
    const crowdcut_status started = start_mpirun(folder, shared, ranks, messages, &pid, err);
    close(messages);
    const int wait_status = started == CROWDCUT_OK ? await_mpirun(pid, folder, frames) : 0;
    if (shared)
        file_remove_tree(shared);
    if (interrupt_deliver())
        return crowdcut_fail(err, CROWDCUT_ERR_SYSTEM, "interrupted");
    TRY(started);
    return explain(wait_status, folder, messages_path, err);
}
