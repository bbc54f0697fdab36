/* What each rank counted in each frame. Rank 0 collects it now and then, turns it into the run's
 * metrics, and writes it to a file for the check. */
#pragma once

#include <stdio.h>

#include "harness/live/engine/comm.h"
#include "metrics/scoring/timeline.h"

/* The file holds one for each frame and rank, and the rank varies fastest. */
typedef struct log_row {
    rank_counts counts;
    int64_t migrations; /* away from this rank */
    uint64_t checksum;
} log_row;

/* The caller releases the path with g_free. */
char *frame_log_path(const char *folder);

typedef struct frame_log frame_log;

/* The caller owns *out, even on failure. */
crowdcut_status frame_log_create(const timeline_config *config, const char *folder, comm *comm,
                                 frame_log **out, crowdcut_error *err);
void frame_log_destroy(frame_log *self);

/* Collective. Takes every frame in turn. `common` has what no row does, and counts on rank 0. */
crowdcut_status frame_log_add(frame_log *self, const frame *frame, const frame_score *common,
                              const log_row *own, crowdcut_error *err);

/* On rank 0 after the last frame, fills the run's values, checksum and steps, which it borrows. */
void frame_log_finish(frame_log *self, run_result *run);
