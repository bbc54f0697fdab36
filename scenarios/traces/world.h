/* Settles a source's world: the user's options first, then what the source states, and for the
 * rest defaults from the positions. */
#pragma once

#include <glib.h>

#include "scenarios/source.h"

/* As --world and --periodic take them. The caller releases the first with g_free. */
char *world_spell_box(const crowdcut_world *world, int digits);
const char *world_spell_periodic(const crowdcut_world *world);

/* The distance between a trace's agents, were they spread evenly over all that they reach. */
double world_spacing(const source_info *info);

/* Leaves the cells alone. Adds a line to `notes`, which owns it, for each default. */
crowdcut_status world_settle(source_info *info, const source_options *options, GPtrArray *notes,
                             crowdcut_error *err);
