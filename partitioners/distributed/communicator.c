#include "partitioners/distributed/communicator.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "partitioners/core/status.h"

#define WAITING(self, call) (tell_waiting(self, true), (void)(call), tell_waiting(self, false))

static void tell_waiting(const communicator *self, bool waiting)
{
    if (self->on_wait)
        self->on_wait(self->context, waiting);
}

static void count_sent(communicator *self, size_t size)
{
    self->bytes_sent += (int64_t)size;
    self->messages_sent += size > 0;
}

crowdcut_status communicator_init(communicator *self, MPI_Comm mpi, crowdcut_error *err)
{
    *self = (communicator){.mpi = MPI_COMM_NULL};
    int started = 0;
    MPI_Initialized(&started);
    if (!started || mpi == MPI_COMM_NULL)
        return crowdcut_fail(err, CROWDCUT_ERR_SYSTEM,
                             "call MPI_Init first, and give a communicator");
    MPI_Comm_dup(mpi, &self->mpi);
    MPI_Comm_set_errhandler(self->mpi, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(self->mpi, &self->rank);
    MPI_Comm_size(self->mpi, &self->ranks);
    self->counts = ARENA_NEW(&self->memory, int, self->ranks);
    self->offsets = ARENA_NEW(&self->memory, int, self->ranks);
    self->requests = ARENA_NEW(&self->memory, MPI_Request, self->ranks);
    self->expected = ARENA_NEW(&self->memory, int64_t, self->ranks);
    return communicator_agree(self, self->memory.failed ? fail_memory(err) : CROWDCUT_OK, err);
}

void communicator_release(communicator *self)
{
    int ended = 0;
    MPI_Finalized(&ended);
    if (self->ranks > 0 && !ended)
        MPI_Comm_free(&self->mpi);
    free(self->received.at);
    free(self->packed.at);
    free(self->unordered.at);
    arena_release(&self->memory);
}

crowdcut_status communicator_agree(communicator *self, crowdcut_status status, crowdcut_error *err)
{
    if (!self)
        return status;
    int first = status == CROWDCUT_OK ? self->ranks : self->rank;
    communicator_reduce(self, MPI_MIN, MPI_INT, &first, 1);
    if (first == self->ranks)
        return CROWDCUT_OK;
    struct {
        crowdcut_status status;
        crowdcut_error error;
    } failure = {.status = status};
    if (first == self->rank)
        crowdcut_fail(&failure.error, status, "%s", err ? err->message : "another rank failed");
    MPI_Bcast(&failure, sizeof failure, MPI_BYTE, first, self->mpi);
    return crowdcut_fail(err, failure.status, "%s", failure.error.message);
}

void communicator_reduce(communicator *self, MPI_Op operation, MPI_Datatype type, void *values,
                         size_t count)
{
    if (!self)
        return;
    int size = 0;
    MPI_Type_size(type, &size);
    count_sent(self, count * (size_t)size);
    WAITING(self, MPI_Allreduce(MPI_IN_PLACE, values, (int)count, type, operation, self->mpi));
}

/* Counting in records and not in bytes keeps large messages within MPI's int. */
static MPI_Datatype record_type(size_t size)
{
    MPI_Datatype type;
    MPI_Type_contiguous((int)size, MPI_BYTE, &type);
    MPI_Type_commit(&type);
    return type;
}

static crowdcut_status check_count(size_t count, crowdcut_error *err)
{
    return count <= INT_MAX
               ? CROWDCUT_OK
               : crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                               "%zu records are more than MPI can count; use more ranks", count);
}

/* Lays the ranks' records out one after another, and gives their number. */
static size_t lay_out(communicator *self)
{
    size_t total = 0;
    for (int r = 0; r < self->ranks; r++) {
        self->offsets[r] = (int)(total % INT_MAX);
        total += (size_t)self->counts[r];
    }
    return total;
}

crowdcut_status communicator_gather(communicator *self, crowdcut_status status,
                                    gather_target target, crowdcut_records *records,
                                    crowdcut_error *err)
{
    const int own = status == CROWDCUT_OK ? (int)records->count : 0;
    WAITING(self, MPI_Allgather(&own, 1, MPI_INT, self->counts, 1, MPI_INT, self->mpi));
    const size_t total = lay_out(self);
    const size_t wanted = target == TO_ALL || self->rank == 0 ? total : 0;
    if (status == CROWDCUT_OK)
        status = check_count(total, err);
    if (status == CROWDCUT_OK && !VECTOR_RESIZE(self->received, wanted * records->size))
        status = fail_memory(err);
    TRY(communicator_agree(self, status, err));
    MPI_Datatype type = record_type(records->size);
    if (total > 0 && target == TO_ALL)
        MPI_Allgatherv(records->bytes, own, type, self->received.at, self->counts, self->offsets,
                       type, self->mpi);
    else if (total > 0)
        MPI_Gatherv(records->bytes, own, type, self->received.at, self->counts, self->offsets, type,
                    0, self->mpi);
    MPI_Type_free(&type);
    count_sent(self, target == TO_ALL || self->rank > 0 ? (size_t)own * records->size : 0);
    *records = (crowdcut_records){wanted, records->size, self->received.at};
    return CROWDCUT_OK;
}

void communicator_scatter(communicator *self, const int *all, int *own)
{
    MPI_Scatterv(all, self->counts, self->offsets, MPI_INT, own, self->counts[self->rank], MPI_INT,
                 0, self->mpi);
    for (int r = 1; self->rank == 0 && r < self->ranks; r++)
        count_sent(self, (size_t)self->counts[r] * sizeof *all);
}

void communicator_broadcast(communicator *self, void *bytes, size_t size)
{
    MPI_Bcast(bytes, (int)size, MPI_BYTE, 0, self->mpi);
    count_sent(self, self->rank == 0 ? size : 0);
}

/* ---- The sparse all-to-all: one sum tells each rank how many messages and records will come ----
 */

/* A rank's entry in the sum has its messages in the high bits. The low ones have its records plus
 * FULL, less the room that it has, so all ranks can tell whether any must find more. */
enum { MESSAGE_SHIFT = 44 };
static const int64_t FULL = INT_MAX;

/* Sorts the records by their destination, and says what to expect. */
static crowdcut_status pack(communicator *self, const int *to, const crowdcut_records *records,
                            crowdcut_error *err)
{
    if (records->size == 0 || records->size > INT_MAX)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM, "a record has %zu bytes; give 1 to %d",
                             records->size, INT_MAX);
    TRY(check_count(records->count, err));
    if (!VECTOR_RESIZE(self->packed, records->count * records->size))
        return fail_memory(err);
    memset(self->counts, 0, (size_t)self->ranks * sizeof *self->counts);
    for (size_t i = 0; i < records->count; i++) {
        if (to[i] < 0 || to[i] >= self->ranks)
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "record %zu goes to rank %d; ranks go from 0 to %d", i, to[i],
                                 self->ranks - 1);
        self->counts[to[i]]++;
    }
    lay_out(self);
    for (size_t i = 0; i < records->count; i++)
        memcpy(self->packed.at + (size_t)self->offsets[to[i]]++ * records->size,
               (const char *)records->bytes + i * records->size, records->size);
    for (int r = 0; r < self->ranks; r++)
        self->expected[r] = ((int64_t)(self->counts[r] > 0) << MESSAGE_SHIFT) + self->counts[r];
    return CROWDCUT_OK;
}

static void transfer(communicator *self, size_t size, int messages)
{
    MPI_Datatype type = record_type(size);
    int sent = 0;
    for (int r = 0; r < self->ranks; r++) {
        const size_t count = (size_t)self->counts[r];
        if (count > 0)
            MPI_Isend(self->packed.at + ((size_t)self->offsets[r] - count) * size, (int)count, type,
                      r, 0, self->mpi, &self->requests[sent++]);
        count_sent(self, r == self->rank ? 0 : count * size);
        self->counts[r] = 0;
    }
    int64_t *arrived_at = self->expected; /* by sender */
    for (size_t filled = 0; messages-- > 0;) {
        MPI_Status envelope;
        MPI_Recv(self->unordered.at + filled * size, (int)(self->unordered.count / size - filled),
                 type, MPI_ANY_SOURCE, 0, self->mpi, &envelope);
        MPI_Get_count(&envelope, type, &self->counts[envelope.MPI_SOURCE]);
        arrived_at[envelope.MPI_SOURCE] = (int64_t)filled;
        filled += (size_t)self->counts[envelope.MPI_SOURCE];
    }
    WAITING(self, MPI_Waitall(sent, self->requests, MPI_STATUSES_IGNORE));
    MPI_Type_free(&type);
    lay_out(self);
    for (int r = 0; r < self->ranks; r++)
        if (self->counts[r] > 0)
            memcpy(self->received.at + (size_t)self->offsets[r] * size,
                   self->unordered.at + (size_t)arrived_at[r] * size,
                   (size_t)self->counts[r] * size);
}

crowdcut_status communicator_exchange(communicator *self, crowdcut_status status, const int *to,
                                      crowdcut_records *records, crowdcut_error *err)
{
    memset(self->expected, 0, (size_t)self->ranks * sizeof *self->expected);
    if (status == CROWDCUT_OK)
        status = pack(self, to, records, err);
    const size_t capacity = self->received.capacity < self->unordered.capacity
                                ? self->received.capacity
                                : self->unordered.capacity;
    const int64_t room =
        status == CROWDCUT_OK && capacity > 0 ? (int64_t)(capacity / records->size % INT_MAX) : -1;
    self->expected[self->rank] += FULL - room;
    communicator_reduce(self, MPI_SUM, MPI_INT64_T, self->expected, (size_t)self->ranks);
    const int64_t low_bits = (INT64_C(1) << MESSAGE_SHIFT) - 1;
    const int messages = (int)(self->expected[self->rank] >> MESSAGE_SHIFT);
    const size_t count = (size_t)((self->expected[self->rank] & low_bits) - FULL + room);
    bool all_ready = true;
    for (int r = 0; r < self->ranks; r++)
        all_ready &= (self->expected[r] & low_bits) < FULL;
    if (status == CROWDCUT_OK)
        status = check_count(count, err);
    if (status == CROWDCUT_OK && !(VECTOR_RESIZE(self->unordered, count * records->size) &&
                                   VECTOR_RESIZE(self->received, count * records->size)))
        status = fail_memory(err);
    if (!all_ready)
        TRY(communicator_agree(self, status, err));
    transfer(self, records->size, messages);
    *records = (crowdcut_records){count, records->size, self->received.at};
    return CROWDCUT_OK;
}
