/* A benchmark's sources, as "NAME:OPTION=VALUE:...". The options are those of the movement and of
 * traces, `costs`, and `thin`, which records every so many frames and replays those. NAME may also
 * be that of an input that the benchmark makes itself; see scenarios/synthetic/. */
#pragma once

#include "harness/search/store.h"

/* Adds a source that is named by the whole text. What must be recorded goes into the store, or
 * without one into the study's journal. */
crowdcut_status inputs_add(study *study, const char *text, const store *store, crowdcut_error *err);

/* Adds it under each cost profile, unless it or --costs names one. */
crowdcut_status inputs_add_priced(study *study, const char *text, bool in_suite, const store *store,
                                  crowdcut_error *err);

/* The text without the options in `keys`, as "costs|view". Release it with g_free. */
char *inputs_without(const char *text, const char *keys);
