/* The communicator: all of a rank's traffic, counted by channel, and the clock on its phases. Pack
 * the send buffers, call one collective, and read the receive buffer before the next one. What the
 * bytes mean is up to whoever packs them, so halo, migration and log share this transport. */
#pragma once

#include <glib.h>
#include <mpi.h>

#include "metrics/usage.h"
#include "partitioners/distributed/communicator.h"

typedef VECTOR(char) buffer;

/* Room for `size` more bytes, until the next call. */
static inline void *buffer_extend(buffer *self, size_t size)
{
    if (G_UNLIKELY(!VECTOR_RESERVE(*self, self->count + size)))
        g_error("failed to allocate %zu bytes", self->count + size);
    self->count += size;
    return self->at + self->count - size;
}

static inline void buffer_append(buffer *self, const void *bytes, size_t size)
{
    if (size > 0)
        memcpy(buffer_extend(self, size), bytes, size);
}

#define BUFFER_PUSH(self, type, ...)                                                               \
    (*(type *)buffer_extend(self, sizeof(type)) = (type){__VA_ARGS__})

typedef struct comm {
    int rank, ranks;
    buffer *out;   /* by destination */
    buffer in;     /* in the order of the senders */
    size_t *start; /* rank r's part of `in` goes from start[r] to start[r + 1] */
    rank_usage usage;
    communicator library; /* on which the library talks */

    phase phase, interrupted;
    double wall_s, cpu_s;  /* when it began */
    int *counts, *offsets; /* by rank */
    MPI_Request *requests;
} comm;

/* Starts in PHASE_START. Release even on failure. */
crowdcut_status comm_init(comm *self, crowdcut_error *err);
void comm_release(comm *self);

/* Charges the time from now on to this phase, unless the rank is still starting. */
void comm_enter(comm *self, phase next);
void comm_end_start(comm *self);
/* Completes the usage. */
void comm_end(comm *self);

/* Charges a blocking call's time to waiting. */
#define WAITING(self, call)                                                                        \
    do {                                                                                           \
        const phase working = (self)->phase;                                                       \
        comm_enter(self, PHASE_WAITING);                                                           \
        call;                                                                                      \
        comm_enter(self, working);                                                                 \
    } while (0)

/* Counts what the library has sent since the last time under this channel. */
void comm_charge_library(comm *self, channel which);

/* The calling thread's processor time. */
double thread_cpu_seconds(void);

/* These are collective. The channel is the tag, and what the traffic is counted under.
 * One message, even an empty one, to and from each rank whose entry is not 0. */
void comm_exchange(comm *self, channel which, const int *sends_to, const int *receives_from);
/* The buffers that are not empty, to ranks that do not know what to expect. */
void comm_sparse_alltoall(comm *self, channel which);
/* As crowdcut_mpi_exchange, on records that all leave. Puts those that came in their place. */
crowdcut_status comm_send_records(comm *self, channel which, const int *to,
                                  crowdcut_records *records, crowdcut_error *err);
/* Every rank's out[0], to rank 0 or to all. */
void comm_gather(comm *self, channel which);
void comm_allgather(comm *self, channel which);
/* Leaves on rank 0 the greatest of each value. */
void comm_reduce_max(comm *self, channel which, uint32_t *values, int count);

/* What a rank sent, and how many records of that size it is. */
static inline const void *comm_received(const comm *self, int rank, size_t record_size,
                                        size_t *count)
{
    *count = (self->start[rank + 1] - self->start[rank]) / record_size;
    return self->in.at + self->start[rank];
}
