/* Scenarios, built in or from XML files, as sources whose frames the crowd model makes. */
#pragma once

#include "scenarios/builtin/builtin.h"
#include "scenarios/source.h"

/* Whether a file that starts with these bytes is a scenario file. */
bool scenario_recognises(const char *head, size_t size);

/* The scenario's own line about itself. The caller releases *summary with g_free. */
crowdcut_status scenario_summary(const char *name, char **summary, crowdcut_error *err);

/* `name` is a built-in's or a file's. The world has the scenario's own box, sector size and view,
 * and no cells: source_open applies the options that concern the world and the ticks. */
crowdcut_status scenario_open(const char *name, const source_options *options, source **out,
                              crowdcut_error *err);
