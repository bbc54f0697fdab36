/* Where agents are going: straight on, for as long as agents of their speed have lately kept their
 * course. */
#pragma once

#include "partitioners/algorithms/lookahead/outlook.h"

enum { SPEED_CLASSES = 24 };

/* Lengths are in sectors from the grid's corner. */
typedef struct track {
    uint64_t id;
    float x, y, vx, vy;
    itinerary route; /* from the last plan */
    int speed_class;
    bool is_new;
} track;

/* Starts as {0}. */
typedef struct motion {
    VECTOR(track) tracks, older; /* by item */
    double tick;
    double kept[SPEED_CLASSES], had[SPEED_CLASSES]; /* sums of v . v_before and v_before^2 */
    float reach[SPEED_CLASSES][MOMENTS];            /* an agent will be at x + vx * reach */
} motion;

/* False if memory ran out. */
bool motion_observe(motion *self, const crowdcut_call *call, const timetable *times);
void motion_release(motion *self);
