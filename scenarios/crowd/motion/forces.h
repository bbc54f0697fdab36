/* What each agent feels of those in range. Sums are whole numbers, so any order will do. */
#pragma once

#include "scenarios/crowd/model.h"
#include "scenarios/crowd/motion/agents.h"

enum {
    FORCE_ONE = 65536, /* the force that moves an agent at walking speed */
    CRUSH = 400        /* the contact among six others at 0.6 m */
};

/* `contact` grows with the crowding even where the forces cancel. `overlap` holds the move that
 * would resolve the agent's collisions, x in its lower half and y in its upper. */
typedef struct force {
    int32_t x, y, contact, overlap;
} force;

static inline point overlap_of(force net)
{
    const int32_t x = (int16_t)net.overlap;
    return (point){x, (int32_t)((uint32_t)net.overlap - (uint32_t)x) >> 16};
}

/* Starts as {0}. Memory follows the number of agents, however far apart they stand. */
typedef struct forces {
    size_t count, capacity; /* of agents and their halo together */
    int bits;               /* of a bucket's number */
    uint32_t *bucket_start;
    uint32_t *slot; /* where each agent is in the arrays below, which are sorted by bucket */
    int32_t *x, *y;
    force *net;
    GArray *near_halo;
} forces;

void forces_compute(forces *self, const agents *own, const crowd_position *halo, size_t halo_count,
                    int threads);

static inline force forces_on(const forces *self, size_t index)
{
    return self->net[self->slot[index]];
}

void forces_clear(forces *self);
