#include "harness/live/engine/comm.h"

#include <math.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#include "partitioners/core/status.h"

/* MPI counts in int, and every record's size is a multiple of this. */
#define WORD MPI_UINT32_T
enum { WORD_SIZE = sizeof(uint32_t) };

static double read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double thread_cpu_seconds(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

static void hear_waiting(void *context, bool waiting)
{
    comm *self = context;
    if (waiting)
        self->interrupted = self->phase;
    comm_enter(self, waiting ? PHASE_WAITING : self->interrupted);
}

crowdcut_status comm_init(comm *self, crowdcut_error *err)
{
    *self = (comm){
        .phase = PHASE_START, .wall_s = read_clock(CLOCK_MONOTONIC), .cpu_s = thread_cpu_seconds()};
    TRY(communicator_init(&self->library, MPI_COMM_WORLD, err));
    self->library.on_wait = hear_waiting;
    self->library.context = self;
    self->rank = self->library.rank;
    self->ranks = self->library.ranks;
    const size_t ranks = (size_t)self->ranks;
    self->out = g_new0(buffer, ranks);
    self->start = g_new0(size_t, ranks + 1);
    self->offsets = g_new(int, ranks);
    self->counts = g_new(int, ranks);
    self->requests = g_new(MPI_Request, ranks);
    return CROWDCUT_OK;
}

void comm_release(comm *self)
{
    for (int r = 0; r < self->ranks; r++)
        free(self->out[r].at);
    g_free(self->out);
    free(self->in.at);
    g_free(self->start);
    g_free(self->offsets);
    g_free(self->counts);
    g_free(self->requests);
    communicator_release(&self->library);
}

static void switch_phase(comm *self, phase next)
{
    const double wall_s = read_clock(CLOCK_MONOTONIC);
    const double cpu_s = thread_cpu_seconds();
    self->usage.wall_s[self->phase] += wall_s - self->wall_s;
    self->usage.cpu_s[self->phase] += cpu_s - self->cpu_s;
    self->wall_s = wall_s;
    self->cpu_s = cpu_s;
    self->phase = next;
}

void comm_enter(comm *self, phase next)
{
    if (self->phase != PHASE_START && self->phase != next)
        switch_phase(self, next);
}

static double queued_seconds(void)
{
    g_autofree char *text = NULL;
    const char *second_number =
        g_file_get_contents("/proc/thread-self/schedstat", &text, NULL, NULL) ? strchr(text, ' ')
                                                                              : NULL;
    return second_number ? 1e-9 * g_ascii_strtod(second_number, NULL) : NAN;
}

void comm_end_start(comm *self)
{
    MPI_Barrier(MPI_COMM_WORLD);
    self->usage.queued_s = -queued_seconds();
    switch_phase(self, PHASE_OUTPUT);
}

void comm_end(comm *self)
{
    switch_phase(self, PHASE_WAITING);
    self->usage.queued_s += queued_seconds();
    struct rusage used;
    getrusage(RUSAGE_SELF, &used);
    self->usage.peak_memory_bytes = used.ru_maxrss * 1024;
}

static int words(size_t size)
{
    if (size / WORD_SIZE > INT_MAX)
        g_error("a message of %zu bytes is more than MPI can send; use more ranks", size);
    return (int)(size / WORD_SIZE);
}

static void count_sent(comm *self, channel which, size_t size, int copies)
{
    self->usage.bytes[which] += (int64_t)size * copies;
    self->usage.messages[which] += copies;
}

void comm_charge_library(comm *self, channel which)
{
    self->usage.bytes[which] += self->library.bytes_sent;
    self->usage.messages[which] += self->library.messages_sent;
    self->library.bytes_sent = self->library.messages_sent = 0;
}

static void make_room(comm *self)
{
    self->in.count = 0;
    buffer_extend(&self->in, self->start[self->ranks]);
}

/* Until a message has come, the time is spent waiting; taking it in belongs to the phase. */
static void await_sizes(comm *self, channel which, const int *receives_from)
{
    const phase working = self->phase;
    for (int r = 0; r < self->ranks; r++) {
        int count = 0;
        if (receives_from[r] && r == self->rank) {
            count = words(self->out[r].count);
        } else if (receives_from[r]) {
            MPI_Status envelope;
            comm_enter(self, PHASE_WAITING);
            MPI_Probe(r, (int)which, MPI_COMM_WORLD, &envelope);
            MPI_Get_count(&envelope, WORD, &count);
        }
        self->start[r + 1] = self->start[r] + (size_t)count * WORD_SIZE;
    }
    comm_enter(self, working);
}

void comm_exchange(comm *self, channel which, const int *sends_to, const int *receives_from)
{
    int sent = 0;
    for (int r = 0; r < self->ranks; r++)
        if (sends_to[r] && r != self->rank) {
            MPI_Isend(self->out[r].at, words(self->out[r].count), WORD, r, (int)which,
                      MPI_COMM_WORLD, &self->requests[sent++]);
            count_sent(self, which, self->out[r].count, 1);
        }
    await_sizes(self, which, receives_from);
    make_room(self);
    for (int r = 0; r < self->ranks; r++) {
        char *place = self->in.at + self->start[r];
        const size_t size = self->start[r + 1] - self->start[r];
        if (receives_from[r] && r != self->rank)
            MPI_Recv(place, words(size), WORD, r, (int)which, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        else if (size > 0)
            memcpy(place, self->out[r].at, size);
    }
    int done = 0;
    MPI_Testall(sent, self->requests, &done, MPI_STATUSES_IGNORE);
    if (!done)
        WAITING(self, MPI_Waitall(sent, self->requests, MPI_STATUSES_IGNORE));
    for (int r = 0; r < self->ranks; r++)
        self->out[r].count = 0;
}

void comm_sparse_alltoall(comm *self, channel which)
{
    for (int r = 0; r < self->ranks; r++)
        self->offsets[r] = self->out[r].count > 0;
    WAITING(self,
            MPI_Alltoall(self->offsets, 1, MPI_INT, self->counts, 1, MPI_INT, MPI_COMM_WORLD));
    comm_exchange(self, which, self->offsets, self->counts);
}

crowdcut_status comm_send_records(comm *self, channel which, const int *to,
                                  crowdcut_records *records, crowdcut_error *err)
{
    memset(self->counts, 0, (size_t)self->ranks * sizeof *self->counts);
    for (size_t i = 0; i < records->count; i++)
        self->usage.messages[which] += self->counts[to[i]]++ == 0;
    self->usage.bytes[which] += (int64_t)(records->count * records->size);
    TRY(communicator_exchange(&self->library, CROWDCUT_OK, to, records, err));
    /* As in the other exchanges, telling what is to come does not count. */
    self->library.bytes_sent = self->library.messages_sent = 0;
    return CROWDCUT_OK;
}

/* Lays the ranks' parts out one after another, given their sizes in `counts`. */
static void lay_out(comm *self)
{
    for (int r = 0; r < self->ranks; r++) {
        self->offsets[r] = words(self->start[r]);
        self->start[r + 1] = self->start[r] + (size_t)self->counts[r] * WORD_SIZE;
    }
    make_room(self);
}

void comm_gather(comm *self, channel which)
{
    const int own = words(self->out[0].count);
    memset(self->counts, 0, (size_t)self->ranks * sizeof *self->counts);
    WAITING(self, MPI_Gather(&own, 1, MPI_INT, self->counts, 1, MPI_INT, 0, MPI_COMM_WORLD));
    lay_out(self);
    MPI_Gatherv(self->out[0].at, own, WORD, self->in.at, self->counts, self->offsets, WORD, 0,
                MPI_COMM_WORLD);
    count_sent(self, which, self->out[0].count, self->rank > 0);
    self->out[0].count = 0;
}

void comm_allgather(comm *self, channel which)
{
    const int own = words(self->out[0].count);
    WAITING(self, MPI_Allgather(&own, 1, MPI_INT, self->counts, 1, MPI_INT, MPI_COMM_WORLD));
    lay_out(self);
    if (self->in.count > 0)
        WAITING(self, MPI_Allgatherv(self->out[0].at, own, WORD, self->in.at, self->counts,
                                     self->offsets, WORD, MPI_COMM_WORLD));
    count_sent(self, which, self->out[0].count, own > 0 ? self->ranks - 1 : 0);
    self->out[0].count = 0;
}

void comm_reduce_max(comm *self, channel which, uint32_t *values, int count)
{
    MPI_Reduce(self->rank ? values : MPI_IN_PLACE, values, count, WORD, MPI_MAX, 0, MPI_COMM_WORLD);
    count_sent(self, which, (size_t)count * WORD_SIZE, self->rank > 0);
}
