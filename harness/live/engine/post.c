#include "harness/live/engine/post.h"

#include <string.h>
#include <time.h>

/* MPI counts in int, and every record's size is a multiple of this. */
#define WORD MPI_UINT32_T
enum { WORD_SIZE = sizeof(uint32_t) };

void parcel_grow(parcel *self)
{
    self->capacity = self->size + self->size / 2 + 64;
    self->bytes = g_realloc(self->bytes, self->capacity);
}

static double read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double post_cpu_seconds(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

void post_init(post *self)
{
    *self = (post){
        .phase = PHASE_START, .wall_s = read_clock(CLOCK_MONOTONIC), .cpu_s = post_cpu_seconds()};
    MPI_Comm_rank(MPI_COMM_WORLD, &self->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &self->ranks);
    const size_t ranks = (size_t)self->ranks;
    self->out = g_new0(parcel, ranks);
    self->start = g_new0(size_t, ranks + 1);
    self->sends = g_new(int, ranks);
    self->expects = g_new(int, ranks);
    self->requests = g_new(MPI_Request, ranks);
}

void post_release(post *self)
{
    for (int r = 0; r < self->ranks; r++)
        g_free(self->out[r].bytes);
    g_free(self->out);
    g_free(self->in.bytes);
    g_free(self->start);
    g_free(self->sends);
    g_free(self->expects);
    g_free(self->requests);
}

static void switch_phase(post *self, phase next)
{
    const double wall_s = read_clock(CLOCK_MONOTONIC);
    const double cpu_s = post_cpu_seconds();
    self->usage.wall_s[self->phase] += wall_s - self->wall_s;
    self->usage.cpu_s[self->phase] += cpu_s - self->cpu_s;
    self->wall_s = wall_s;
    self->cpu_s = cpu_s;
    self->phase = next;
}

void post_enter(post *self, phase next)
{
    if (self->phase != PHASE_START && self->phase != next)
        switch_phase(self, next);
}

void post_end_start(post *self)
{
    MPI_Barrier(MPI_COMM_WORLD);
    switch_phase(self, PHASE_OUTPUT);
}

static int words(size_t size)
{
    if (size / WORD_SIZE > INT_MAX)
        g_error("a message of %zu bytes is more than MPI can send; use more ranks", size);
    return (int)(size / WORD_SIZE);
}

static void count_sent(post *self, channel which, size_t size, int copies)
{
    self->usage.bytes[which] += (int64_t)size * copies;
    self->usage.messages[which] += copies;
}

static void make_room(post *self)
{
    self->in.size = 0;
    parcel_extend(&self->in, self->start[self->ranks]);
}

/* Until a message has come, the time is spent waiting; taking it in belongs to the phase. */
static void await_sizes(post *self, channel which, const int *receives_from)
{
    const phase working = self->phase;
    for (int r = 0; r < self->ranks; r++) {
        int count = 0;
        if (receives_from[r] && r == self->rank) {
            count = words(self->out[r].size);
        } else if (receives_from[r]) {
            MPI_Status envelope;
            post_enter(self, PHASE_WAITING);
            MPI_Probe(r, (int)which, MPI_COMM_WORLD, &envelope);
            MPI_Get_count(&envelope, WORD, &count);
        }
        self->start[r + 1] = self->start[r] + (size_t)count * WORD_SIZE;
    }
    post_enter(self, working);
}

static void await_sends(post *self, int count)
{
    int done = 0;
    MPI_Testall(count, self->requests, &done, MPI_STATUSES_IGNORE);
    if (done)
        return;
    const phase working = self->phase;
    post_enter(self, PHASE_WAITING);
    MPI_Waitall(count, self->requests, MPI_STATUSES_IGNORE);
    post_enter(self, working);
}

void post_exchange(post *self, channel which, const int *sends_to, const int *receives_from)
{
    int sent = 0;
    for (int r = 0; r < self->ranks; r++)
        if (sends_to[r] && r != self->rank) {
            MPI_Isend(self->out[r].bytes, words(self->out[r].size), WORD, r, (int)which,
                      MPI_COMM_WORLD, &self->requests[sent++]);
            count_sent(self, which, self->out[r].size, 1);
        }
    await_sizes(self, which, receives_from);
    make_room(self);
    for (int r = 0; r < self->ranks; r++) {
        char *place = self->in.bytes + self->start[r];
        const size_t size = self->start[r + 1] - self->start[r];
        if (receives_from[r] && r != self->rank)
            MPI_Recv(place, words(size), WORD, r, (int)which, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        else if (size > 0)
            memcpy(place, self->out[r].bytes, size);
    }
    await_sends(self, sent);
    for (int r = 0; r < self->ranks; r++)
        self->out[r].size = 0;
}

void post_surprise(post *self, channel which)
{
    for (int r = 0; r < self->ranks; r++)
        self->sends[r] = self->out[r].size > 0;
    const phase working = self->phase;
    post_enter(self, PHASE_WAITING);
    MPI_Alltoall(self->sends, 1, MPI_INT, self->expects, 1, MPI_INT, MPI_COMM_WORLD);
    post_enter(self, working);
    post_exchange(self, which, self->sends, self->expects);
}

static void mark_star(const post *self, int *to_centre, int *from_centre)
{
    for (int r = 0; r < self->ranks; r++) {
        to_centre[r] = r == 0;
        from_centre[r] = self->rank == 0;
    }
}

void post_gather(post *self, channel which)
{
    mark_star(self, self->sends, self->expects);
    post_exchange(self, which, self->sends, self->expects);
}

void post_scatter(post *self, channel which)
{
    mark_star(self, self->expects, self->sends);
    post_exchange(self, which, self->sends, self->expects);
}

void post_share(post *self, channel which)
{
    int *counts = self->expects;
    int *offsets = self->sends;
    const int own = words(self->out[0].size);
    const phase working = self->phase;
    post_enter(self, PHASE_WAITING);
    MPI_Allgather(&own, 1, MPI_INT, counts, 1, MPI_INT, MPI_COMM_WORLD);
    for (int r = 0; r < self->ranks; r++) {
        offsets[r] = words(self->start[r]);
        self->start[r + 1] = self->start[r] + (size_t)counts[r] * WORD_SIZE;
    }
    make_room(self);
    if (self->in.size > 0)
        MPI_Allgatherv(self->out[0].bytes, own, WORD, self->in.bytes, counts, offsets, WORD,
                       MPI_COMM_WORLD);
    post_enter(self, working);
    count_sent(self, which, self->out[0].size, own > 0 ? self->ranks - 1 : 0);
    self->out[0].size = 0;
}

void post_reduce_max(post *self, channel which, uint32_t *values, int count)
{
    MPI_Reduce(self->rank ? values : MPI_IN_PLACE, values, count, WORD, MPI_MAX, 0, MPI_COMM_WORLD);
    count_sent(self, which, (size_t)count * WORD_SIZE, self->rank > 0);
}
