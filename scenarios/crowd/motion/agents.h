/* Agents in ascending order of id, an array for each field so that loops vectorise. */
#pragma once

#include "scenarios/crowd/terrain/route.h"

/* The part of the state that is needed only now and then. */
typedef struct itinerary {
    uint32_t group;
    int32_t leg; /* negative before the first, and past the last on the way out or at rest */
    uint32_t lap;
    point start;
    route route;
} itinerary;

/* Velocity and speed are per tick; an agent at rest has no speed. The agent walks towards `aim`,
 * and need not think of walls or goals while it stays in the box from x0, y0 to x1, y1.
 * `contact` is from its last look, and never falls back to 0 once another has come in range. */
#define AGENT_COLUMNS(COLUMN)                                                                      \
    COLUMN(uint64_t, id)                                                                           \
    COLUMN(int32_t, x)                                                                             \
    COLUMN(int32_t, y)                                                                             \
    COLUMN(uint32_t, weight)                                                                       \
    COLUMN(int32_t, vx)                                                                            \
    COLUMN(int32_t, vy)                                                                            \
    COLUMN(float, speed)                                                                           \
    COLUMN(int32_t, contact)                                                                       \
    COLUMN(int32_t, aim_x)                                                                         \
    COLUMN(int32_t, aim_y)                                                                         \
    COLUMN(int32_t, x0)                                                                            \
    COLUMN(int32_t, y0)                                                                            \
    COLUMN(int32_t, x1)                                                                            \
    COLUMN(int32_t, y1)                                                                            \
    COLUMN(itinerary, itinerary)

#define AS_MEMBER(type, name) type name;
typedef struct agent {
    AGENT_COLUMNS(AS_MEMBER)
} agent;

/* Starts as {0}. */
#define AS_ARRAY(type, name) type *name; /* NOLINT(bugprone-macro-parentheses) */
typedef struct agents {
    size_t count, capacity;
    AGENT_COLUMNS(AS_ARRAY)
} agents;

static inline agent agents_get(const agents *self, size_t index)
{
#define GET(type, name) .name = self->name[index],
    return (agent){AGENT_COLUMNS(GET)};
#undef GET
}

static inline void agents_set(agents *self, size_t index, const agent *state)
{
#define SET(type, name) self->name[index] = state->name;
    AGENT_COLUMNS(SET)
#undef SET
}

/* For sorting indices, or agents by id. */
static inline int compare_leading_u64(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

void agents_clear(agents *self);

/* `arrivals` are in ascending order of id. */
void agents_insert(agents *self, const agent *arrivals, size_t count);

/* `indices` ascend. */
void agents_remove(agents *self, const size_t *indices, size_t count);
