/* Counts the agents of all ranks by two labels, such as their sector and their rank. */
#pragma once

#include "partitioners/core/memory.h"
#include "partitioners/crowdcut.h"

typedef struct communicator communicator;

/* A pair may be listed once for each rank. */
typedef struct label_counts {
    size_t count;
    int *first, *second;
    int64_t *agents;
} label_counts;

/* Collective. Leaves out the agents whose second label is CROWDCUT_NONE. *out lives in `memory`. */
crowdcut_status count_by_labels(communicator *comm, size_t count, const int *first,
                                const int *second, arena *memory, label_counts *out,
                                crowdcut_error *err);
