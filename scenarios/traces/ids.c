#include "scenarios/traces/ids.h"

_Static_assert(sizeof(gpointer) >= sizeof(uint64_t), "ids are kept in pointers");

/* GLib's own hash drops the upper half, in which alone sparse ids may differ. */
static guint hash_id(gconstpointer key)
{
    return (guint)(GPOINTER_TO_SIZE(key) * 0x9e3779b97f4a7c15U >> 32);
}

GHashTable *id_table_new(GDestroyNotify free_value)
{
    return g_hash_table_new_full(hash_id, NULL, NULL, free_value);
}
