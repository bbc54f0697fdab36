/* Plays one movement to many runs at once. Runs on the same sectors and view share the work of
 * following the agents. */
#pragma once

#include "metrics/scoring/scorer.h"
#include "partitioners/calls/driver.h"
#include "plots/scene.h"

typedef struct replay_plan {
    const choice *choice;
    int ranks;
    uint64_t seed;
    crowdcut_costs costs;
    double step_s; /* as in timeline_config */
} replay_plan;

typedef struct replay replay;

/* `active`, which may be NULL, always holds the number of the run whose algorithm has control, or
 * else CROWDCUT_NONE, for whoever has to name the cause of a crash. */
replay *replay_create(volatile int *active);
void replay_destroy(replay *self);

/* Adds a run, numbered from 0, in the world that `info` describes. Call it before the first frame.
 * If the run cannot start, it has failed. */
void replay_add(replay *self, const source_info *info, const replay_plan *plan);

/* Takes the frames in turn. A run that fails stops, and the others go on. */
crowdcut_status replay_advance(replay *self, const frame *frame, crowdcut_error *err);

/* The reason, or NULL if the run has not failed. */
const char *replay_failure(const replay *self, size_t run);

/* These show the latest frame of a run that has not failed, until the next call of any. */
const ownership *replay_ownership(const replay *self, size_t run);
const frame_score *replay_score(const replay *self, size_t run);
scene replay_scene(replay *self, size_t run, const ground *ground);

/* Call once for each run, after the last frame. Fills the outcome's part of *out, from `failure` to
 * `steps`, which borrows from the replay. */
void replay_finish(replay *self, size_t run, run_result *out);
