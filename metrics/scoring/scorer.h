/* Judges one run, frame by frame, at a cost that follows what changed. It keeps its own record of
 * where everything was. */
#pragma once

#include "metrics/scoring/timeline.h"
#include "partitioners/core/placement.h"

typedef struct scorer scorer;

/* The grid must outlive the scorer, which the caller owns. */
scorer *scorer_create(const grid *grid, int ranks, crowdcut_level level);
void scorer_destroy(scorer *self);

/* Takes every frame in turn, after the tracker, the census (needed at level sectors) and the
 * placement have. *out lasts until the next. */
crowdcut_status scorer_advance(scorer *self, tracker *tracker, const tracked_frame *tracked,
                               const census *census, const assignment *placed, frame_score *out,
                               crowdcut_error *err);

/* How many ranks subscribe to the sector. */
int scorer_subscribers(const scorer *self, int sector);
