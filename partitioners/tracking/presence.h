/* How many agents each sector has held over the last ticks. It follows from the present numbers and
 * the latest moves, so a frame costs only its changes. The ranks' results add up to the whole. */
#pragma once

#include "partitioners/core/archive.h"
#include "partitioners/tracking/tracker.h"

typedef struct recent_move {
    double tick; /* at which the agent was last in `from` */
    int from, to;
} recent_move;

/* Starts as {0}. */
typedef struct presence {
    VECTOR(recent_move) moves; /* oldest first */
} presence;

/* Takes the frame that ends at `tick`. False if memory ran out. */
bool presence_follow(presence *self, const tracked_frame *tracked, double tick);

/* Fills crowdcut_census's `recent` from its `agents`. */
void presence_sum(const presence *self, double tick, int sectors, const int64_t *agents,
                  int64_t *recent);

void presence_checkpoint(presence *self, crowdcut_archive *archive);
void presence_release(presence *self);
