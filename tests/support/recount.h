/* The metrics' definitions, worked out agent by agent for each frame from nothing. It shares no
 * code with the scorer, and counts in whole coordinates. */
#pragma once

#include "metrics/results.h"
#include "partitioners/core/grid.h"

typedef struct recount recount;

recount *recount_create(const grid *grid, int ranks);
void recount_destroy(recount *self);

/* Give sector_owner, or else agent_rank. Fills counts[rank], and gives the migrations. */
int64_t recount_frame(recount *self, const frame *frame, const int *sector_owner,
                      const int *agent_rank, rank_counts *counts);
