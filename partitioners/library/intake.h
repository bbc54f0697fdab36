/* Turns the agents that a simulator passes into a frame: checked, sorted and in fixed point. */
#pragma once

#include "partitioners/core/frame.h"
#include "partitioners/core/memory.h"
#include "partitioners/core/sort.h"

typedef VECTOR(int) index_list;

/* Starts as {0}. */
typedef struct intake {
    bool reordered;
    VECTOR(sort_entry) order, spare; /* if reordered, where each agent of the frame came from */
    VECTOR(uint64_t) id;
    VECTOR(int32_t) position[CROWDCUT_MAX_AXES];
    VECTOR(uint32_t) weight;
    index_list rank, sector;
} intake;

/* The finest scale that leaves room for positions well outside the world. */
scale intake_scale(const crowdcut_world *world);

/* Fills the frame's count and arrays, which borrow from both `self` and `agents`. */
crowdcut_status intake_frame(intake *self, const crowdcut_world *world,
                             const crowdcut_agents *agents, frame *out, crowdcut_error *err);

/* Copies the caller's ranks or sectors, which `what` names, in the order of the latest frame. Each
 * is CROWDCUT_NONE or below `limit`. *out is NULL if `values` is. */
crowdcut_status intake_indices(const intake *self, const crowdcut_agents *agents, const int *values,
                               const char *what, int limit, index_list *room, const int **out,
                               crowdcut_error *err);

/* The caller's index of an agent of the latest frame. */
static inline size_t intake_index(const intake *self, size_t agent)
{
    return self->reordered ? self->order.at[agent].index : agent;
}

void intake_release(intake *self);
