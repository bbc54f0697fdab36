/* An agent's life by the spec: where it appears, which goal is next, and when it leaves. */
#pragma once

#include "scenarios/crowd/motion/agents.h"
#include "scenarios/crowd/spec.h"

typedef enum progress { PROGRESS_WALKS, PROGRESS_JUMPED, PROGRESS_LEFT } progress;

/* The wave's agent number `index`, as it appears. */
agent itinerary_begin(const crowd_spec *spec, const wave *batch, int64_t index);

/* Brings the agent's aim and box up to date. A goal within `tolerance` counts as reached. */
progress itinerary_update(const crowd_spec *spec, agent *self, double tolerance);
