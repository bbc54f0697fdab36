#include "harness/workers/batch.h"

#include "harness/catalogue.h"
#include "harness/cli/options.h"
#include "harness/planned/planned.h"
#include "partitioners/core/status.h"

enum { TERMS, RUNS, PARTITIONERS, PATHS, OPTIONS, LOCATIONS, IMPORTS, PARTS };

crowdcut_status batch_choice(const batch *self, size_t run, choice *out, crowdcut_error *err)
{
    TRY(catalogue_parse(self->settings, self->partitioners[run], out, err));
    out->every = self->runs[run].every;
    out->interval = self->runs[run].interval;
    out->linger = self->runs[run].linger;
    if (!planned_needs_pilot(out->type))
        return CROWDCUT_OK;
    source_options options;
    TRY(options_for_source(self->settings, &options, err));
    options.threads = 1;
    options.sector_size = self->runs[run].sector_size;
    options.view = self->runs[run].view;
    options.has_view = true;
    planned_bind(out, g_hash_table_lookup(self->settings->inputs->imports, out->path), &options);
    return CROWDCUT_OK;
}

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

/* The text of each shared option in turn, after a mark if it has one. */
static GVariant *pack_options(const settings *settings)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    for (const option_group *const *group = shared_options; *group; group++)
        for (const option_spec *spec = (*group)->options; spec->name; spec++) {
            g_autofree char *text = option_format(spec, settings);
            g_ptr_array_add(words, g_strconcat(text ? "=" : "", text, NULL));
        }
    return g_variant_new_bytestring_array((const char *const *)words->pdata, words->len);
}

static void unpack_options(const char **word, settings *settings)
{
    for (const option_group *const *group = shared_options; *group; group++)
        for (const option_spec *spec = (*group)->options; spec->name; spec++, word++)
            if (**word)
                option_parse(spec, *word + 1, settings, NULL);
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
        [OPTIONS] = pack_options(self->settings),
        [LOCATIONS] = pack_table(self->settings->inputs->paths),
        [IMPORTS] = pack_table(self->settings->inputs->imports),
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
        g_variant_new_from_bytes(G_VARIANT_TYPE("(ayayaayaayaayaayaay)"), packed, FALSE));
    GPtrArray *owned = g_ptr_array_new_with_free_func(g_free);
    const char **paths = unpack_words(parts, PATHS, owned);
    settings *settings = g_new(struct settings, 1);
    g_ptr_array_add(owned, settings);
    *settings = settings_start("compare");
    settings->source.seed = 0;
    *out = (batch){.terms = *(const batch_terms *)unpack_bytes(parts, TERMS, owned),
                   .settings = settings,
                   .source = paths[0],
                   .journal = paths[1],
                   .assignments = paths[2],
                   .runs = unpack_bytes(parts, RUNS, owned),
                   .partitioners = unpack_words(parts, PARTITIONERS, owned)};
    out->run_count = g_strv_length((char **)out->partitioners);
    unpack_options(unpack_words(parts, OPTIONS, owned), settings);
    for (const char **word = unpack_words(parts, LOCATIONS, owned); *word; word += 2)
        settings_place(out->settings, word[0], word[1]);
    for (const char **word = unpack_words(parts, IMPORTS, owned); *word; word += 2)
        g_hash_table_insert(settings->inputs->imports, (void *)g_intern_string(word[0]),
                            (void *)g_intern_string(word[1]));
    return owned;
}
