#include "harness/workers/child.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/cli/out_of_memory.h"
#include "harness/mpi_session.h"
#include "harness/workers/worker.h"

struct child {
    pid_t pid; /* 0 when none runs */
    int start_error;
    batch_watch *watch;
    size_t mapped_size;
    double timeout_s;
    size_t run_count;
    double *spent_s; /* by run */
    gint64 polled_us;
};

/* posix_spawn copies no memory, which keeps it safe in a process that has started MPI. */
static int spawn_worker(int input, pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    char *const arguments[] = {"crowdcut", WORKER_ARGUMENT, NULL};
    g_auto(GStrv) environment = mpi_unlaunched_environment();
    /* By default, a waiting thread spins for milliseconds, which is ruinous on a busy machine. */
    environment = g_environ_setenv(environment, "GOMP_SPINCOUNT", "10000", FALSE);
    const int error = posix_spawn(pid, "/proc/self/exe", &actions, NULL, arguments, environment);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* Gives 0 or an errno. */
static int launch(child *self, int file, GBytes *packed)
{
    self->mapped_size = sizeof *self->watch + g_bytes_get_size(packed);
    if (file < 0 || ftruncate(file, (off_t)self->mapped_size) != 0)
        return errno;
    void *shared = mmap(NULL, self->mapped_size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (shared == MAP_FAILED)
        return errno;
    self->watch = shared;
    self->watch->active = CROWDCUT_NONE;
    memcpy(self->watch + 1, g_bytes_get_data(packed, NULL), g_bytes_get_size(packed));
    return spawn_worker(file, &self->pid);
}

child *child_start(GBytes *packed_batch)
{
    batch work;
    G_GNUC_UNUSED g_autoptr(GPtrArray) owned = batch_unpack(packed_batch, &work);
    child *self = g_new(child, 1);
    *self = (child){.timeout_s = work.terms.timeout_s,
                    .run_count = work.run_count,
                    .spent_s = g_new0(double, work.run_count),
                    .polled_us = g_get_monotonic_time()};
    const int file = memfd_create("batch", MFD_CLOEXEC);
    self->start_error = launch(self, file, packed_batch);
    if (file >= 0)
        close(file);
    return self;
}

static int suspect_of(const child *self)
{
    const int active = self->watch->active;
    return active >= 0 && (size_t)active < self->run_count ? active : CROWDCUT_NONE;
}

static void explain_end(const child *self, int wait_status, batch_outcome *outcome)
{
    const int signal_number = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0;
    const bool told_to_end = signal_number == SIGINT || signal_number == SIGTERM ||
                             signal_number == SIGHUP || signal_number == SIGXCPU ||
                             signal_number == SIGXFSZ;
    *outcome = (batch_outcome){.ending = told_to_end ? BATCH_STOPPED : BATCH_CRASHED,
                               .suspect = suspect_of(self)};
    crowdcut_error *reason = &outcome->reason;
    if (self->watch->finished && wait_status == 0) {
        outcome->ending = self->watch->status == CROWDCUT_OK ? BATCH_DONE : BATCH_STOPPED;
        *reason = self->watch->error;
    } else if (signal_number == SIGKILL) {
        crowdcut_fail(reason, CROWDCUT_ERR_SYSTEM, "killed, perhaps for lack of memory");
    } else if (signal_number) {
        crowdcut_fail(reason, CROWDCUT_ERR_SYSTEM, "%s (%s)",
                      told_to_end ? "a worker was stopped" : "crashed", strsignal(signal_number));
    } else if (WEXITSTATUS(wait_status) == OUT_OF_MEMORY_STATUS) {
        crowdcut_fail(reason, CROWDCUT_ERR_SYSTEM, OUT_OF_MEMORY_MESSAGE);
    } else {
        crowdcut_fail(reason, CROWDCUT_ERR_SYSTEM, "crashed (ended its process with status %d)",
                      WEXITSTATUS(wait_status));
    }
}

static bool has_timed_out(child *self, batch_outcome *outcome)
{
    /* A long gap means that the study was suspended, not that the run was slow. */
    const double longest_gap_s = 0.25;
    const gint64 now_us = g_get_monotonic_time();
    const double gap_s = MIN((double)(now_us - self->polled_us) / G_USEC_PER_SEC, longest_gap_s);
    self->polled_us = now_us;
    const int active = suspect_of(self);
    if (self->timeout_s <= 0 || active == CROWDCUT_NONE ||
        (self->spent_s[active] += gap_s) <= self->timeout_s)
        return false;
    *outcome = (batch_outcome){.ending = BATCH_TIMED_OUT, .suspect = active};
    crowdcut_fail(&outcome->reason, CROWDCUT_ERR_PARTITIONER, "outlasted the timeout of %g s",
                  self->timeout_s);
    return true;
}

bool child_poll(child *self, batch_outcome *outcome)
{
    if (self->start_error) {
        *outcome = (batch_outcome){.ending = BATCH_STOPPED};
        crowdcut_fail(&outcome->reason, CROWDCUT_ERR_SYSTEM, "cannot start a worker: %s",
                      g_strerror(self->start_error));
        return true;
    }
    int wait_status = 0;
    if (waitpid(self->pid, &wait_status, WNOHANG) == 0)
        return has_timed_out(self, outcome);
    self->pid = 0;
    explain_end(self, wait_status, outcome);
    return true;
}

double child_progress(const child *self)
{
    return self->watch ? self->watch->progress : 0;
}

void child_destroy(child *self)
{
    if (!self)
        return;
    if (self->pid > 0 && !self->start_error) {
        kill(self->pid, SIGKILL);
        waitpid(self->pid, NULL, 0);
    }
    if (self->watch)
        munmap(self->watch, self->mapped_size);
    g_free(self->spent_s);
    g_free(self);
}
