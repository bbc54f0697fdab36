/* The files that each batch reads anew. A change to one would mix two studies in one table. */
#pragma once

#include "harness/study/study.h"

/* Paths to their sizes and times. Release with g_hash_table_unref. */
GHashTable *inputs_create(void);

/* Notes how the file is now, unless it was noted before. */
void inputs_watch(GHashTable *inputs, const char *path);

crowdcut_status inputs_check_unchanged(GHashTable *inputs, crowdcut_error *err);

/* Reads the choice's pilot, the first time that it is named, and tells whether it is the very
 * movement that the request would score it on. */
crowdcut_status pilots_prepare(study *study, const run_request *request, const choice *chosen,
                               bool *hindsight, crowdcut_error *err);
