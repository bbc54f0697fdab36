/* The metrics' definitions, worked out agent by agent for each frame from nothing. It shares no
 * code with the scorer, and counts in whole coordinates. */
#pragma once

#include "metrics/results.h"
#include "partitioners/geometry/grid.h"

typedef struct recount recount;

recount *recount_create(const grid *grid, int ranks, double linger_ticks);
void recount_destroy(recount *self);

typedef struct recount_events {
    int64_t migrations, subscriptions;
} recount_events;

/* Give sector_owner, or else agent_rank. Fills counts[rank]. */
recount_events recount_frame(recount *self, const frame *frame, const int *sector_owner,
                             const int *agent_rank, rank_counts *counts);

/* The same where ranks own boxes, in lengths that equal the frames' coordinates. */
recount_events recount_boxes(recount *self, const frame *frame, const crowdcut_box *boxes,
                             rank_counts *counts);

/* How many others, periodic images included, are within the agent's view. */
int recount_neighbours(const grid *grid, const frame *frame, size_t agent);
