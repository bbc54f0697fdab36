/* The agents present at one moment, in fixed point so that sums are exact in any order. */
#pragma once

#include "partitioners/crowdcut.h"

enum { FRAME_MAX_AGENTS = 50000000, FRAME_MAX_WEIGHT = 1000000 };

/* What a frame's coordinates mean: a length is origin + coordinate / per_unit. */
typedef struct scale {
    double origin_x, origin_y;
    double per_unit; /* a power of ten, so that decimal input and ties in sight stay exact */
} scale;

/* Borrows its arrays. */
typedef struct frame {
    int64_t index; /* from 0 */
    double time_s; /* since frame 0; NAN if the source has no clock */
    double ticks;  /* how many the frame stands for */
    size_t count;
    const uint64_t *id; /* ascending and distinct */
    const int32_t *x, *y;
    const uint32_t *weight; /* NULL if all are 1 */
    const int *rank;        /* as the trace's own simulator chose, or NULL */
} frame;

static inline uint32_t frame_weight(const frame *self, size_t agent)
{
    return self->weight ? self->weight[agent] : 1;
}

/* A sum over the agents, so the shares of any split add up to the whole frame's. A movement's
 * checksum is the sum over its frames. */
uint64_t frame_checksum(const frame *self);
