#include "harness/search/store.h"

#include <glib/gstdio.h>
#include <math.h>

#include "harness/catalogue.h"
#include "harness/cli/options.h"
#include "harness/results/manifest.h"
#include "harness/results/ownership.h"
#include "partitioners/core/status.h"
#include "scenarios/io/file.h"

static const document_format FORMAT = {"crowdcut-peers", 1};
static const metric KEPT[] = {
    METRIC_OVERHEAD,  METRIC_OVERHEAD_IMBALANCE, METRIC_OVERHEAD_HALO, METRIC_OVERHEAD_MIGRATION,
    METRIC_IMBALANCE, METRIC_MEAN_LOAD,          METRIC_MEAN_WORK,     METRIC_OVERHEAD_CALL};
/* Another build's folder in the cache goes when it has not been used for so long. */
static const gint64 UNUSED_S = (gint64)7 * 24 * 3600;

typedef struct source_file {
    char *path; /* NULL until a run asks for it */
    json_t *document;
    bool changed;
} source_file;

struct store {
    char *folder;
    GArray *files; /* of source_file, by source */
    GArray *noted; /* of guint, the runs' numbers */
    guint recalled;
};

static void remove_unused(const char *cache)
{
    g_autoptr(GDir) builds = g_dir_open(cache, 0, NULL);
    for (const char *name; builds && (name = g_dir_read_name(builds));) {
        g_autofree char *path = g_build_filename(cache, name, NULL);
        GStatBuf status;
        if (g_lstat(path, &status) == 0 && owned_is_work(path) &&
            g_get_real_time() / G_USEC_PER_SEC - status.st_mtime > UNUSED_S)
            owned_remove_work(path);
    }
}

static crowdcut_status open_cache(store *self, crowdcut_error *err)
{
    json_auto_t *build = json_object();
    TRY(manifest_set_hash(build, "hash", "/proc/self/exe", err));
    g_autofree char *cache = g_build_filename(g_get_user_cache_dir(), "crowdcut", NULL);
    self->folder = g_build_filename(cache, json_string_value(json_object_get(build, "hash")), NULL);
    g_utime(self->folder, NULL);
    remove_unused(cache);
    TRY(file_make_folder(cache, err));
    return owned_is_work(self->folder) ? CROWDCUT_OK : owned_make_work(self->folder, err);
}

crowdcut_status store_open(const settings *settings, const char *fallback, store **out,
                           crowdcut_error *err)
{
    store *self = *out = g_new(store, 1);
    *self = (store){.files = g_array_new(FALSE, TRUE, sizeof(source_file)),
                    .noted = g_array_new(FALSE, FALSE, sizeof(guint))};
    if (!settings->store && open_cache(self, err) == CROWDCUT_OK)
        return CROWDCUT_OK;
    g_free(self->folder);
    self->folder = g_canonicalize_filename(settings->store ? settings->store : fallback, NULL);
    return file_make_folder(self->folder, err);
}

void store_close(store *self)
{
    if (!self)
        return;
    for (guint f = 0; f < self->files->len; f++) {
        g_free(g_array_index(self->files, source_file, f).path);
        json_decref(g_array_index(self->files, source_file, f).document);
    }
    g_array_unref(self->files);
    g_array_unref(self->noted);
    g_free(self->folder);
    g_free(self);
}

guint store_recalled(const store *self)
{
    return self->recalled;
}

const char *store_folder(const store *self)
{
    return self->folder;
}

/* A file counts by its content. */
static crowdcut_status describe_options(const settings *own, json_t *out, crowdcut_error *err)
{
    const option_group *const groups[] = {&movement_options, &trace_options};
    for (size_t g = 0; g < G_N_ELEMENTS(groups); g++)
        for (const option_spec *spec = groups[g]->options; spec->name; spec++) {
            g_autofree char *text = option_format(spec, own);
            if (text && spec->names_files)
                TRY(manifest_set_hash(out, spec->name, settings_locate(own, text), err));
            else if (text)
                json_object_set_new(out, spec->name, document_text(text));
        }
    return CROWDCUT_OK;
}

crowdcut_status store_path(const store *self, const char *name, const settings *own,
                           const json_t *identity, const char *ending, char **out,
                           crowdcut_error *err)
{
    json_auto_t *all =
        json_pack("{s:O, s:o}", "identity", identity, "versions", manifest_versions());
    TRY(describe_options(own, all, err));
    g_autofree char *text = json_dumps(all, JSON_SORT_KEYS);
    g_autofree char *hash = manifest_hash_of(text, strlen(text));
    g_autofree char *plain =
        g_strcanon(g_path_get_basename(name), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    *out = g_strdup_printf("%s/%.40s-%.16s.%s", self->folder, plain, hash, ending);
    return CROWDCUT_OK;
}

/* A damaged file is only a cache that has been lost. */
static crowdcut_status open_file(store *self, const study *study, size_t source,
                                 crowdcut_error *err)
{
    source_file *file = &g_array_index(self->files, source_file, source);
    const study_source *origin = study_source_at(study, source);
    json_auto_t *identity =
        json_pack("{s:o, s:o}", "prices", profile_prices(study_costs(study, source)), "movement",
                  document_text(origin->opens_as));
    if (origin->is_trace || g_file_test(origin->opens_as, G_FILE_TEST_IS_REGULAR))
        TRY(manifest_set_hash(identity, "movement", origin->opens_as, err));
    const char *text = study_source_result_at(study, source)->name;
    g_autofree char *name = g_strndup(text, strcspn(text, ":"));
    TRY(store_path(self, name, &origin->settings, identity, "json", &file->path, err));
    if (document_load(file->path, &FORMAT, 1, &file->document, err) == CROWDCUT_OK &&
        json_is_object(json_object_get(file->document, "runs")))
        return CROWDCUT_OK;
    json_decref(file->document);
    file->document = document_create(&FORMAT);
    json_object_set_new(file->document, "runs", json_object());
    return CROWDCUT_OK;
}

static char *key_of(const run_result *run)
{
    return g_strdup_printf("%s on %d ranks, seed %" G_GUINT64_FORMAT, run->partitioner, run->ranks,
                           run->seed);
}

static bool is_lasting(const study *study, const run_result *run)
{
    choice chosen;
    if (catalogue_parse(study->settings, run->partitioner, &chosen, NULL) != CROWDCUT_OK)
        return false;
    for (size_t t = 0; t < crowdcut_builtin_count(); t++)
        if (crowdcut_builtin_at(t) == chosen.type)
            return !*chosen.path;
    return false;
}

crowdcut_status store_recall(store *self, study *study, crowdcut_error *err)
{
    const guint number = study->runs->len - 1;
    run_result *run = study_run_at(study, number);
    run_state *state = study_state_at(study, number);
    if (!is_lasting(study, run))
        return CROWDCUT_OK;
    const source_file *file = &g_array_index(g_array_set_size(self->files, study->sources->len),
                                             source_file, state->source);
    if (!file->path)
        TRY(open_file(self, study, state->source, err));
    g_autofree char *key = key_of(run);
    const json_t *values = json_object_get(json_object_get(file->document, "runs"), key);
    state->done = json_array_size(values) == G_N_ELEMENTS(KEPT);
    for (size_t m = 0; m < G_N_ELEMENTS(KEPT); m++) {
        state->done &= json_is_number(json_array_get(values, m));
        run->value[KEPT[m]] = json_number_value(json_array_get(values, m));
    }
    self->recalled += state->done;
    if (!state->done)
        g_array_append_val(self->noted, number);
    return CROWDCUT_OK;
}

crowdcut_status store_save(store *self, const study *study, crowdcut_error *err)
{
    for (guint n = 0; n < self->noted->len; n++) {
        const guint number = g_array_index(self->noted, guint, n);
        const run_result *run = study_run_at(study, number);
        source_file *file =
            &g_array_index(self->files, source_file, study_state_at(study, number)->source);
        if (run->failure)
            continue;
        json_t *values = json_array();
        for (size_t m = 0; m < G_N_ELEMENTS(KEPT); m++)
            json_array_append_new(values, json_real(run->value[KEPT[m]]));
        g_autofree char *key = key_of(run);
        json_object_set_new(json_object_get(file->document, "runs"), key, values);
        file->changed = true;
    }
    g_array_set_size(self->noted, 0);
    for (guint f = 0; f < self->files->len; f++) {
        source_file *file = &g_array_index(self->files, source_file, f);
        if (file->changed)
            TRY(document_save(file->document, file->path, err));
        file->changed = false;
    }
    return CROWDCUT_OK;
}
