/* Puts the records that rank 0 has gathered into the order of their ids. */
#pragma once

#include "harness/live/engine/post.h"

typedef struct roll_entry {
    uint64_t id;
    uint32_t index; /* among all that came in */
    int rank;
} roll_entry;

/* Starts as {0}. */
typedef struct roll {
    parcel sorted, spare;
} roll;

/* Each record starts with an id, and each rank's ascend. The result lasts until the next call. */
const roll_entry *roll_call(roll *self, const post *post, size_t record_size, size_t *count);

void roll_release(roll *self);
