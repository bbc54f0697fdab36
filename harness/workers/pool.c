#include "harness/workers/pool.h"

#include <math.h>
#include <mpi.h>

#include "harness/cli/options.h"
#include "harness/machine.h"
#include "harness/mpi_session.h"
#include "harness/workers/child.h"
#include "partitioners/core/status.h"

/* MPI's blocking calls spin, and would take the core from the worker. */
enum { POLL_US = 2000 };
enum { TAG_BATCH, TAG_OUTCOME, TAG_CANCEL, TAG_DISMISS };

struct pool {
    int local, remote; /* slot local + i is MPI rank 1 + i */
    double local_bytes;
    child **children;
    bool *remote_busy;
};

/* Answers each batch with exactly one outcome. */
static void serve(void)
{
    child *worker = NULL;
    for (int tag = TAG_BATCH; tag != TAG_DISMISS; g_usleep(POLL_US)) {
        int arrived = 0;
        MPI_Status envelope;
        MPI_Iprobe(0, MPI_ANY_TAG, MPI_COMM_WORLD, &arrived, &envelope);
        if (arrived) {
            int size = 0;
            MPI_Get_count(&envelope, MPI_BYTE, &size);
            void *data = g_malloc((gsize)size);
            tag = envelope.MPI_TAG;
            MPI_Recv(data, size, MPI_BYTE, 0, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            g_autoptr(GBytes) packed = g_bytes_new_take(data, (gsize)size);
            if (tag == TAG_BATCH)
                worker = child_start(packed);
        }
        batch_outcome outcome = {.ending = BATCH_STOPPED};
        if (worker && (tag == TAG_CANCEL || child_poll(worker, &outcome))) {
            g_clear_pointer(&worker, child_destroy);
            MPI_Send(&outcome, sizeof outcome, MPI_BYTE, 0, TAG_OUTCOME, MPI_COMM_WORLD);
        }
    }
}

crowdcut_status pool_open(const settings *settings, pool **out, crowdcut_error *err)
{
    *out = NULL;
    int rank = 0;
    int processes = 1;
    if (mpi_launched_size() > 1) {
        TRY(mpi_start(err));
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        MPI_Comm_size(MPI_COMM_WORLD, &processes);
    }
    if (rank > 0) {
        serve();
        mpi_stop();
        return CROWDCUT_OK;
    }
    /* A launcher has given each process its share of the cores. */
    const bool chosen = settings->jobs > 0;
    const bool shared = mpi_launched_size() > 0 && !chosen;
    pool *self = *out = g_new(pool, 1);
    *self = (pool){.local = shared ? 1 : options_jobs(settings),
                   .remote = processes - 1,
                   .local_bytes = chosen ? INFINITY : machine_memory_bytes() / 2};
    self->children = g_new0(child *, (gsize)self->local);
    self->remote_busy = g_new0(bool, (gsize)self->remote);
    return CROWDCUT_OK;
}

void pool_close(pool *self)
{
    if (!self)
        return;
    pool_dismiss(self);
    g_free(self->children);
    g_free(self->remote_busy);
    g_free(self);
}

int pool_size(const pool *self)
{
    return self->local + self->remote;
}

int pool_local_size(const pool *self)
{
    return self->local;
}

double pool_local_bytes(const pool *self)
{
    return self->local_bytes;
}

void pool_submit(pool *self, int slot, const batch *batch)
{
    g_autoptr(GBytes) packed = batch_pack(batch);
    if (slot < self->local) {
        self->children[slot] = child_start(packed);
        return;
    }
    self->remote_busy[slot - self->local] = true;
    MPI_Send(g_bytes_get_data(packed, NULL), (int)g_bytes_get_size(packed), MPI_BYTE,
             slot - self->local + 1, TAG_BATCH, MPI_COMM_WORLD);
}

static int receive_outcome(pool *self, int rank, batch_outcome *outcome)
{
    MPI_Recv(outcome, sizeof *outcome, MPI_BYTE, rank, TAG_OUTCOME, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    self->remote_busy[rank - 1] = false;
    return self->local + rank - 1;
}

int pool_poll(pool *self, batch_outcome *outcome)
{
    for (int slot = 0; slot < self->local; slot++)
        if (self->children[slot] && child_poll(self->children[slot], outcome)) {
            g_clear_pointer(&self->children[slot], child_destroy);
            return slot;
        }
    int arrived = 0;
    MPI_Status envelope;
    if (self->remote > 0)
        MPI_Iprobe(MPI_ANY_SOURCE, TAG_OUTCOME, MPI_COMM_WORLD, &arrived, &envelope);
    if (arrived)
        return receive_outcome(self, envelope.MPI_SOURCE, outcome);
    g_usleep(POLL_US);
    return CROWDCUT_NONE;
}

double pool_progress(const pool *self, int slot)
{
    return slot < self->local ? child_progress(self->children[slot]) : 0;
}

void pool_cancel(pool *self)
{
    for (int slot = 0; slot < self->local; slot++)
        g_clear_pointer(&self->children[slot], child_destroy);
    for (int rank = 1; rank <= self->remote; rank++)
        if (self->remote_busy[rank - 1]) {
            batch_outcome ignored;
            MPI_Send(NULL, 0, MPI_BYTE, rank, TAG_CANCEL, MPI_COMM_WORLD);
            receive_outcome(self, rank, &ignored);
        }
}

void pool_dismiss(pool *self)
{
    pool_cancel(self);
    for (int rank = 1; rank <= self->remote; rank++)
        MPI_Send(NULL, 0, MPI_BYTE, rank, TAG_DISMISS, MPI_COMM_WORLD);
    self->remote = 0;
    mpi_stop();
}
