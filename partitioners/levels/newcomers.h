/* Where an agent goes that appears between two calls at level agents: to the rank that had most
 * agents in its sector at the last call, else in the nearest occupied sector, else to rank 0. */
#pragma once

#include "partitioners/distributed/label_counts.h"
#include "partitioners/geometry/grid.h"

typedef struct newcomers {
    const grid *grid;
    int *majority; /* by sector; CROWDCUT_NONE for one that was empty */
    int *nearest;  /* by sector, the answers worked out so far */
    arena memory;
} newcomers;

/* Starts as if nobody had been present. Release with newcomers_release, even on failure. */
crowdcut_status newcomers_init(newcomers *self, const grid *grid, crowdcut_error *err);
void newcomers_release(newcomers *self);

/* Fills majority[] with the rank that has most agents in each sector, or CROWDCUT_NONE. Agents of
 * rank CROWDCUT_NONE do not count. With a communicator, this and the next are collective. */
crowdcut_status majority_by_sector(communicator *comm, size_t count, const int *sector,
                                   const int *rank, int ranks, int sectors, int *majority,
                                   crowdcut_error *err);

/* Takes the outcome of a call. */
crowdcut_status newcomers_learn(newcomers *self, communicator *comm, size_t count,
                                const int *sector, const int *rank, int ranks, crowdcut_error *err);

/* After `majority` has changed. */
void newcomers_forget_answers(newcomers *self);

int newcomers_rank(newcomers *self, int sector);
