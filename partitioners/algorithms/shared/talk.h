/* The step of Peschlow et al. (2007) that lowers communication, after Thiel (2013), fig. 2.8. */
#pragma once

#include "partitioners/algorithms/shared/trade.h"

#define TALK_SLACK_PARAM                                                                           \
    {                                                                                              \
        "slack", CROWDCUT_PARAM_REAL, 0.1, 0, 100, "0.05/0.1/0.3",                                 \
            "deviation from the average load that a move to lower communication may cause"         \
    }

#define TALK_TOLERANCE_PARAM                                                                       \
    {                                                                                              \
        "tolerance", CROWDCUT_PARAM_REAL, 0.1, 0, 100, "0.05/0.1/0.3",                             \
            "deviation from the average load at which levelling stops"                             \
    }

/* Moves sectors to the rank that they talk to most, if that exceeds the talk with their own by
 * the fraction `margin`. The gains are found once, and the largest goes first. */
void talk_lower(trade *self, double slack, double margin);
