/* Agents that drift in straight lines, and partitioners to feed them to through the public API. */
#pragma once

#include <glib.h>

#include "partitioners/crowdcut.h"

typedef struct swarm {
    crowdcut_agents agents; /* points to the arrays below */
    uint64_t *id;
    double *x, *y, *z, *dx, *dy, *dz;
    crowdcut_world world;
} swarm;

/* A box from the origin with sectors of 10 and a view of 6. */
crowdcut_world open_world(int columns, int rows);
crowdcut_world open_space(int columns, int rows, int layers);

/* Agents in a box at the world's middle, whose sides are `spread` times the world's. */
swarm *swarm_create(crowdcut_world world, size_t count, double spread, uint64_t seed);
void swarm_destroy(swarm *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(swarm, swarm_destroy)

/* Moves each agent up to `reach` along each axis. They turn round at the edges. */
void swarm_step(swarm *self, double reach);

/* The partitioner is called on every frame. Both abort with the message if they fail. */
crowdcut_partitioner *partitioner_for(const char *choice, int ranks, crowdcut_world world,
                                      uint64_t seed);
crowdcut_assignment partitioner_assign(crowdcut_partitioner *self, const crowdcut_agents *agents);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(crowdcut_partitioner, crowdcut_partitioner_destroy)

/* Each built-in at each of its levels, as for -p. Free with g_strfreev. */
char **every_builtin_choice(void);

/* While on, the sanitizer takes no note of what this thread allocates. */
void overlook_leaks(bool from_now);

/* Starts MPI for this process alone, until it exits. */
void start_lone_mpi(void);
