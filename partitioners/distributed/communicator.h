/* The collectives of a distributed run. A process that sees all agents has no communicator.
 *
 * A rank that has failed must still meet the others, or they would wait for ever. So a collective
 * that can fail takes the caller's status so far, and gives all ranks the same. */
#pragma once

#include <mpi.h>

#include "partitioners/core/memory.h"
#include "partitioners/crowdcut_mpi.h"

/* Read the members freely. */
typedef struct communicator {
    MPI_Comm mpi;
    int rank, ranks;
    int64_t bytes_sent, messages_sent;
    /* May be set. Hears when this rank starts and stops waiting for others. */
    void (*on_wait)(void *context, bool waiting);
    void *context;

    int *counts, *offsets; /* of the records from each rank in the last gather or exchange */
    int64_t *expected;
    VECTOR(char) received, packed, unordered;
    MPI_Request *requests;
    arena memory;
} communicator;

/* Works on a copy of `mpi`. Release with communicator_release, even on failure. */
crowdcut_status communicator_init(communicator *self, MPI_Comm mpi, crowdcut_error *err);
void communicator_release(communicator *self);

/* These two accept NULL. The first gives the status and message of the lowest rank that failed. */
crowdcut_status communicator_agree(communicator *self, crowdcut_status status, crowdcut_error *err);
void communicator_reduce(communicator *self, MPI_Op operation, MPI_Datatype type, void *values,
                         size_t count);

typedef enum gather_target { TO_ROOT, TO_ALL } gather_target;

/* Puts all ranks' records in place of this one's, on the target, until the next collective. */
crowdcut_status communicator_gather(communicator *self, crowdcut_status status,
                                    gather_target target, crowdcut_records *records,
                                    crowdcut_error *err);

/* Answers the last gather: each rank gets the root's values for the records that it gave. */
void communicator_scatter(communicator *self, const int *all, int *own);

void communicator_broadcast(communicator *self, void *bytes, size_t size);

/* A sparse all-to-all, as crowdcut_mpi_exchange. Puts what came in place of the records. */
crowdcut_status communicator_exchange(communicator *self, crowdcut_status status, const int *to,
                                      crowdcut_records *records, crowdcut_error *err);
