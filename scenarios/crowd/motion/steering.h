/* Gives every agent the velocity that it keeps until it steers again. */
#pragma once

#include "scenarios/crowd/motion/pushes.h"
#include "scenarios/crowd/script.h"

/* The velocities hold from `tick` for `ticks` more. Removes those who reach an exit. */
void steer_agents(agents *own, const pushes *felt, const script *story, int64_t tick, int ticks,
                  int threads);
