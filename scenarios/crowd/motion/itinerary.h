/* An agent's life by the spec: where it appears, which goal is next, and when it leaves. */
#pragma once

#include "scenarios/crowd/motion/agents.h"
#include "scenarios/crowd/spec.h"

enum { NEAR_AIM = 5 * METRE }; /* the farthest from its aim that an agent can have reached it */

typedef enum progress { PROGRESS_WALKS, PROGRESS_JUMPED, PROGRESS_LEFT } progress;

/* The wave's agent number `index`, as it appears. */
agent itinerary_begin(const crowd_spec *spec, const wave *batch, int64_t index);

/* Brings the agent's aim and box up to date. `pressure` is about 1 where others stop it. */
progress itinerary_update(const crowd_spec *spec, agent *self, double pressure);
