/* Candidate moves between pairs of ranks, and the affinities by which they are ordered. */
#pragma once

#include "partitioners/core/heap.h"
#include "partitioners/crowdcut.h"

/* The weight of one vertex's edges to each rank. Moving the vertex lowers the cut by its affinity
 * to the new rank, less that to its own. */
typedef struct affinity {
    int64_t *to; /* by rank */
    int *ranks;  /* those with any */
    int count;
} affinity;

static inline affinity affinity_create(int ranks, arena *memory)
{
    return (affinity){ARENA_NEW(memory, int64_t, ranks), ARENA_NEW(memory, int, ranks), 0};
}

static inline void affinity_clear(affinity *self)
{
    while (self->count > 0)
        self->to[self->ranks[--self->count]] = 0;
}

static inline void affinity_add(affinity *self, int rank, int64_t weight)
{
    if (self->to[rank] == 0 && weight > 0)
        self->ranks[self->count++] = rank;
    self->to[rank] += weight;
}

/* The rank with the most, other than `excluded`. CROWDCUT_NONE if there is none. */
static inline int affinity_strongest(const affinity *self, int excluded)
{
    keyed best = {0, CROWDCUT_NONE};
    for (int i = 0; i < self->count; i++) {
        const keyed each = {-(double)self->to[self->ranks[i]], self->ranks[i]};
        if (each.item != excluded && keyed_precedes(each, best))
            best = each;
    }
    return best.item;
}

typedef struct move_queue {
    int partner;
    bool has_sent;
    heap candidates; /* in an order that the algorithm chooses */
    struct move_queue *next;
} move_queue;

typedef struct move_queues {
    move_queue **of_rank; /* a list for each */
    move_queue spare;     /* stands in once memory has run out */
} move_queues;

/* Makes the move_queue if there is none. */
static inline move_queue *move_queue_between(move_queues *self, int rank, int partner,
                                             arena *memory)
{
    move_queue **link = &self->of_rank[rank];
    while (*link && (*link)->partner != partner)
        link = &(*link)->next;
    if (!*link && (*link = ARENA_NEW(memory, move_queue, 1)))
        (*link)->partner = partner;
    return *link ? *link : &self->spare;
}
