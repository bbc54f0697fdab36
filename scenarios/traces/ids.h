/* Agent ids as files spell them. An id is a function of its spelling alone, so it depends on no
 * order of rows, and a trace and its assignments file agree without a dictionary. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* A table whose keys are ids, made with ID_KEY. */
GHashTable *id_table_new(GDestroyNotify free_value);
#define ID_KEY(id) GSIZE_TO_POINTER(id)
