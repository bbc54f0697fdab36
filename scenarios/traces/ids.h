/* Tables whose keys are agent ids. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Its keys are made with ID_KEY. */
GHashTable *id_table_new(GDestroyNotify free_value);
#define ID_KEY(id) GSIZE_TO_POINTER(id)
