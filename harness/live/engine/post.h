/* All of a rank's traffic, as bytes whose meaning is the caller's, and the clock on its phases.
 * Fill the outgoing parcels, deliver them, and read what came in before the next delivery. */
#pragma once

#include <glib.h>
#include <mpi.h>

#include "metrics/usage.h"

/* Starts as {0}. */
typedef struct parcel {
    char *bytes;
    size_t size, capacity;
} parcel;

void parcel_grow(parcel *self);

/* Room for `size` more bytes, until the next call. */
static inline void *parcel_extend(parcel *self, size_t size)
{
    self->size += size;
    if (G_UNLIKELY(self->size >= self->capacity))
        parcel_grow(self);
    return self->bytes + self->size - size;
}

#define PARCEL_ADD(self, type, ...)                                                                \
    (*(type *)parcel_extend(self, sizeof(type)) = (type){__VA_ARGS__})

typedef struct post {
    int rank, ranks;
    parcel *out;   /* by addressee */
    parcel in;     /* in the order of the senders */
    size_t *start; /* rank r's part of `in` goes from start[r] to start[r + 1] */
    rank_usage usage;

    phase phase;
    double wall_s, cpu_s; /* when it began */
    int *sends, *expects;
    MPI_Request *requests;
} post;

/* Starts in PHASE_START. */
void post_init(post *self);
void post_release(post *self);

/* Charges the time from now on to this phase, unless the rank is still starting. */
void post_enter(post *self, phase next);
void post_end_start(post *self);

/* The calling thread's processor time. */
double post_cpu_seconds(void);

/* The deliveries are collective, and their tag is the channel.
 * One message, even an empty one, to and from each rank whose entry is not 0. */
void post_exchange(post *self, channel which, const int *sends_to, const int *receives_from);
/* The parcels that hold anything, which their addressees cannot foresee. */
void post_surprise(post *self, channel which);
/* Every rank's out[0] to rank 0. */
void post_gather(post *self, channel which);
/* Rank 0's out[r] to each rank r. */
void post_scatter(post *self, channel which);
/* Every rank's out[0] to all. */
void post_share(post *self, channel which);
/* Leaves on rank 0 the greatest of each value. */
void post_reduce_max(post *self, channel which, uint32_t *values, int count);

/* What a rank sent, and how many records of that size it is. */
static inline const void *post_from(const post *self, int rank, size_t record_size, size_t *count)
{
    *count = (self->start[rank + 1] - self->start[rank]) / record_size;
    return self->in.bytes + self->start[rank];
}
