/* The partitioners that this process knows: the library's, `given`, and loaded plug-ins. */
#pragma once

#include "harness/cli/settings.h"
#include "partitioners/calls/choice.h"

/* Loads what --plugin names. Plug-ins stay loaded until the process ends. */
crowdcut_status catalogue_load_plugins(const settings *settings, crowdcut_error *err);

size_t catalogue_count(void);
const crowdcut_partitioner_type *catalogue_at(size_t index);

/* Reads one partitioner with one value for each key. Without a level, it takes the simulator's if
 * it can. */
crowdcut_status catalogue_parse(const settings *settings, const char *text, choice *out,
                                crowdcut_error *err);

/* Appends what a list as for -p stands for, with sets and sweeps spelt out, to `texts`, which owns
 * the strings. A NULL list stands for what the simulator offers, or else the default comparison,
 * and the plug-ins. */
void catalogue_expand(const settings *settings, const char *list, GPtrArray *texts);

/* The same for a list that the user typed, which may stand for none or for too many. */
crowdcut_status catalogue_list(const settings *settings, const char *list, GPtrArray *texts,
                               crowdcut_error *err);

/* Every parameter with its value, "slack=0.05:rounds=3". The caller releases it with g_free. */
char *catalogue_describe(const choice *choice, const char *text);
