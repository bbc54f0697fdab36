/* An agent's life by the script: where it appears, which goal is next, and when it leaves. */
#pragma once

#include "scenarios/crowd/motion/agents.h"
#include "scenarios/crowd/script.h"

typedef enum progress { PROGRESS_WALKS, PROGRESS_JUMPED, PROGRESS_LEFT } progress;

/* The wave's agent number `index`, as it appears. */
agent errand_begin(const script *story, const wave *born, int64_t index);

/* Brings the agent's aim and box up to date. A goal within `tolerance` counts as reached. */
progress errand_review(const script *story, agent *self, double tolerance);
