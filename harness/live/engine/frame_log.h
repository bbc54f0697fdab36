/* What each rank counted in each frame. Rank 0 collects it now and then, turns it into the run's
 * metrics, and writes it to a file for the check. */
#pragma once

#include <stdio.h>

#include "harness/live/engine/comm.h"
#include "metrics/scoring/timeline.h"
#include "partitioners/levels/level.h"

/* The file holds one for each frame and rank, and the rank varies fastest. */
typedef struct log_row {
    int64_t frame; /* its index */
    rank_counts counts;
    int64_t migrations;     /* away from this rank */
    int64_t handovers;      /* to it */
    int64_t subscriptions;  /* that it began */
    int64_t pieces, border; /* of the sectors that it holds, as in borders.h */
    int64_t neighbours;     /* summed over its agents, if pairs have a price */
    uint64_t checksum;
} log_row;

/* One frame's rows added up, all but `called`. It borrows the two arrays, which are by rank. */
frame_score log_rows_score(const log_row *rows, int ranks, rank_counts *counts,
                           int64_t *neighbours);

/* The caller releases the path with g_free. */
char *frame_log_path(const char *folder);

/* How many of the source's own frames the log in that folder has reached. */
int64_t frame_log_frames(const char *folder);

typedef struct frame_log frame_log;

/* The caller owns *out, even on failure. */
crowdcut_status frame_log_create(const timeline_config *config, const choice *choice,
                                 double ticks_per_frame, const char *folder, comm *comm,
                                 frame_log **out, crowdcut_error *err);
void frame_log_destroy(frame_log *self);

/* Collective. Takes every frame in turn, and notes its call, if any. */
crowdcut_status frame_log_add(frame_log *self, const frame *frame, const ownership *owned,
                              const log_row *own, crowdcut_error *err);
/* Collective. Collects the frames that are left. */
crowdcut_status frame_log_flush(frame_log *self, crowdcut_error *err);

/* Collective. What the frames since the last call cost. Lasts until it is next asked for. */
crowdcut_status frame_log_since_call(frame_log *self, const crowdcut_interval **out,
                                     crowdcut_error *err);

/* On rank 0 after the last frame, fills the run's values, checksum and steps, which it borrows. */
void frame_log_finish(frame_log *self, run_result *run);
