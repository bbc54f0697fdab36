/* Where agents are going: straight on, for as long as agents of their speed have lately kept their
 * course. */
#pragma once

#include "partitioners/algorithms/lookahead/forecast/horizon.h"
#include "partitioners/algorithms/shared/items.h"

enum { SPEED_CLASSES = 24 };

/* Lengths are in sectors from the grid's corner. */
typedef struct track {
    uint64_t id;
    float at[CROWDCUT_MAX_AXES], velocity[CROWDCUT_MAX_AXES]; /* 0 beyond sector_axes */
    int speed_class;
    schedule path; /* from the last plan */
} track;

static inline float track_dot(const track *a, const track *b)
{
    return a->velocity[0] * b->velocity[0] + a->velocity[1] * b->velocity[1] +
           a->velocity[2] * b->velocity[2];
}

typedef struct speed_class {
    double kept, had;       /* fading sums of v . v_before and v_before^2 */
    double agents, squares; /* those in it now, and their sum of v^2 */
    float reach[STAGES];    /* each will be at at + velocity * reach */
} speed_class;

/* Starts as {0}. */
typedef struct motion {
    VECTOR(track) tracks, older; /* by item */
    double tick;
    bool has_exits; /* somebody has left */
    speed_class classes[SPEED_CLASSES];
} motion;

/* Also discounts each stage by the chance that an agent has by then strayed from its forecast by
 * more than a rank's `territory`, in square sectors. False if memory ran out. */
bool motion_observe(motion *self, const crowdcut_call *call, const int *owner, double territory,
                    double foresight, horizon *times);

/* Whether the agents are those last observed, and each rank's have come nearly the same way. */
bool motion_is_rigid(const motion *self, const crowdcut_call *call, const int *owner,
                     arena *memory);

void motion_release(motion *self);
