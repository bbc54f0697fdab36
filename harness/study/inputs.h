/* The files that each batch reads anew. A change to one would mix two studies in one table. */
#pragma once

#include <glib.h>

#include "partitioners/crowdcut.h"

/* Paths to their sizes and times. Release with g_hash_table_unref. */
GHashTable *inputs_create(void);

/* Notes how the file is now, unless it was noted before. */
void inputs_watch(GHashTable *inputs, const char *path);

crowdcut_status inputs_check_unchanged(GHashTable *inputs, crowdcut_error *err);
