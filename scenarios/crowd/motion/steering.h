/* Gives every agent the velocity that it keeps until it steers again. */
#pragma once

#include "scenarios/crowd/motion/forces.h"
#include "scenarios/crowd/spec.h"

/* The velocities hold from `tick` for `ticks` more. Removes those who reach an exit. */
void steer_agents(agents *own, const forces *net, const crowd_spec *spec, int64_t tick, int ticks,
                  int threads);
