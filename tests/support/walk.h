/* Runs scenarios for tests, with plain checks that share no code with the crowd model. */
#pragma once

#include <glib.h>

#include "scenarios/scenario.h"

/* The path of a scenario file with this inside its root element. */
const char *walk_file(const char *body);

/* These fail the test on any error. walk_next gives NULL after the last frame. */
source *walk_open(const char *name, source_options options);
const frame *walk_next(source *scenario);

/* The frame `time_s` into the scenario, which must still lie ahead. */
const frame *walk_until(source *scenario, double time_s);

/* In metres, between two agents of a frame and from an agent to a point. */
double walk_gap(const frame *now, size_t first, size_t second);
double walk_distance(const frame *now, size_t agent, double x, double y);

/* Runs until nobody is left, and fails the test if an agent starts off the ground, comes within
 * 0.18 m of a wall or moves faster than `top_speed`. Returns the time, or INFINITY if some stay. */
double walk_until_empty(source *scenario, double top_speed);
