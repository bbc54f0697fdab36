/* Turns each frame's counts into a run's metrics, for the whole and over time. */
#pragma once

#include "metrics/results.h"
#include "partitioners/calls/choice.h"
#include "partitioners/core/frame.h"

/* What was counted in one frame, by replay or by a live run. */
typedef struct frame_score {
    const rank_counts *counts; /* by rank */
    const int64_t *neighbours; /* by rank, summed over its agents; NULL unless pairs have a price */
    int64_t migrations, handovers;
    int64_t subscriptions; /* that began */
    int64_t cut;           /* pairs of neighbours with different owners */
    bool called;
    double operations; /* as in ownership */
    double pieces;     /* for each rank; 0 if unknown */
} frame_score;

typedef struct timeline_config {
    int ranks;
    crowdcut_costs costs;
    int64_t frames;
    double frame_dt_s; /* NAN without a clock */
    double step_s;     /* 0 for a second; steps are widened where there would be too many */
    crowdcut_level level;
    double weight_unit; /* as in balancer_config */
} timeline_config;

typedef struct timeline timeline;

/* The caller owns the timeline. */
timeline *timeline_create(const timeline_config *config);
void timeline_destroy(timeline *self);

/* Has it charge a rebuild whenever a call of that choice is due. */
void timeline_charge_rebuilds(timeline *self, const choice *choice, double ticks_per_frame);

/* Uses the frame's index, time and ticks. */
void timeline_add(timeline *self, const frame *frame, const frame_score *score);

/* Of the frames from the last one with a call on. Lasts until it is next asked for. */
const crowdcut_interval *timeline_since_call(timeline *self);

int64_t timeline_migrations(const timeline *self);

/* Call once, after the last frame. Fills the run's values, and its steps, which it borrows. */
void timeline_finish(timeline *self, run_result *run);
