#include "harness/workers/batch.h"

#include <string.h>

enum { TERMS, RUNS, PARTITIONERS, PATHS, VALUES, LOCATIONS, PARTS };

static GVariant *pack_bytes(const void *data, size_t size)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, data, size, 1);
}

/* As keys and values in turn. */
static GVariant *pack_table(GHashTable *table)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    GHashTableIter entries;
    void *key = NULL;
    void *value = NULL;
    for (g_hash_table_iter_init(&entries, table); g_hash_table_iter_next(&entries, &key, &value);) {
        g_ptr_array_add(words, key);
        g_ptr_array_add(words, value);
    }
    return g_variant_new_bytestring_array((const char *const *)words->pdata, words->len);
}

GBytes *batch_pack(const batch *self)
{
    const char *const paths[] = {self->source, self->journal, self->assignments};
    GVariant *const parts[PARTS] = {
        [TERMS] = pack_bytes(&self->terms, sizeof self->terms),
        [RUNS] = pack_bytes(self->runs, self->run_count * sizeof *self->runs),
        [PARTITIONERS] =
            g_variant_new_bytestring_array(self->partitioners, (gssize)self->run_count),
        [PATHS] = g_variant_new_bytestring_array(paths, G_N_ELEMENTS(paths)),
        [VALUES] = pack_table(self->settings->values),
        [LOCATIONS] = pack_table(self->settings->locations),
    };
    g_autoptr(GVariant) packed = g_variant_ref_sink(g_variant_new_tuple(parts, PARTS));
    return g_variant_get_data_as_bytes(packed);
}

static void *unpack_bytes(GVariant *packed, gsize part, GPtrArray *owned)
{
    g_autoptr(GVariant) bytes = g_variant_get_child_value(packed, part);
    void *aligned = g_memdup2(g_variant_get_data(bytes), g_variant_get_size(bytes));
    g_ptr_array_add(owned, aligned);
    return aligned;
}

static const char **unpack_words(GVariant *packed, gsize part, GPtrArray *owned)
{
    char **words = NULL;
    g_variant_get_child(packed, part, "^aay", &words);
    for (char **word = words; *word; word++)
        g_ptr_array_add(owned, *word);
    g_ptr_array_add(owned, words);
    return (const char **)words;
}

GPtrArray *batch_unpack(GBytes *packed, batch *out)
{
    g_autoptr(GVariant) parts = g_variant_ref_sink(
        g_variant_new_from_bytes(G_VARIANT_TYPE("(ayayaayaayaayaay)"), packed, FALSE));
    GPtrArray *owned = g_ptr_array_new_with_free_func(g_free);
    const char **paths = unpack_words(parts, PATHS, owned);
    *out = (batch){.terms = *(const batch_terms *)unpack_bytes(parts, TERMS, owned),
                   .settings = settings_create("compare"),
                   .source = paths[0],
                   .journal = paths[1],
                   .assignments = paths[2],
                   .runs = unpack_bytes(parts, RUNS, owned),
                   .partitioners = unpack_words(parts, PARTITIONERS, owned)};
    out->run_count = g_strv_length((char **)out->partitioners);
    for (const char **word = unpack_words(parts, VALUES, owned); *word; word += 2)
        settings_set(out->settings, word[0], word[1]);
    for (const char **word = unpack_words(parts, LOCATIONS, owned); *word; word += 2)
        settings_place(out->settings, word[0], word[1]);
    return owned;
}
