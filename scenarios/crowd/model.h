/* What the crowd model and those who distribute it agree on. */
#pragma once

#include <stdint.h>

#define CROWD_RANGE_M 2.0 /* agents this far apart, or farther, do not affect each other */
#define CROWD_TICK_S 0.04

/* All that a step needs to know of another rank's agent, in the frames' coordinates. */
typedef struct crowd_position {
    int32_t x, y;
} crowd_position;
