/* What each agent feels of those in range. Sums are whole numbers, so any order will do. */
#pragma once

#include "scenarios/crowd/crowd.h"
#include "scenarios/crowd/motion/agents.h"

enum {
    PUSH_ONE = 65536, /* the push that moves an agent at walking speed */
    CRUSH = 400       /* the contact among six others at 0.6 m */
};

/* `contact` grows with the crowding even where the pushes cancel. */
typedef struct push {
    int32_t x, y, contact;
} push;

/* Starts as {0}. Memory follows the number of agents, however far apart they stand. */
typedef struct pushes {
    size_t count, capacity; /* of agents and their halo together */
    int bits;               /* of a bucket's number */
    uint32_t *bucket_start;
    uint32_t *slot; /* where each agent is in the arrays below, which are sorted by bucket */
    int32_t *x, *y;
    push *felt;
    GArray *near_halo;
} pushes;

void pushes_measure(pushes *self, const agents *own, const crowd_position *halo, size_t halo_count,
                    int threads);

static inline push pushes_on(const pushes *self, size_t index)
{
    return self->felt[self->slot[index]];
}

void pushes_clear(pushes *self);
