/* A cut costs nothing in empty ground, so a graph partitioner lays it anywhere there, even just
 * ahead of a walking crowd. */
#pragma once

#include "partitioners/crowdcut.h"

#define MARGINS_PARAM                                                                              \
    {                                                                                              \
        "margins", CROWDCUT_PARAM_INTEGER, 1, 0, 1, "0/1",                                         \
            "1 gives each empty sector to the rank of the nearest occupied one"                    \
    }

/* Gives each empty sector to the rank of the occupied one that is the fewest steps away. */
crowdcut_status margins_widen(const crowdcut_call *call, int *owner, crowdcut_error *err);
