/* The rounds of a distributed algorithm, and the work that a call is charged for. */
#pragma once

#include "partitioners/distributed/communicator.h"
#include "partitioners/geometry/grid.h"

/* Of one call. */
struct crowdcut_rounds {
    communicator *comm; /* NULL unless the algorithm runs distributed */
    const grid *grid;
    double rest_ticks; /* negative unless the algorithm asked */
    int64_t rounds, words;
    int64_t items, operations; /* once the call has ended, of all ranks */
};

/* What the call would take on the slowest rank, in operations. */
double rounds_operations(const struct crowdcut_rounds *self, const crowdcut_setup *setup,
                         const crowdcut_partitioner_type *type, bool distributed);
