#include "harness/results/manifest.h"

#include <errno.h>
#include <gsl/gsl_version.h>
#include <inttypes.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

#include "partitioners/core/status.h"
#include "partitioners/registry.h"

const document_format MANIFEST_FORMAT = {"crowdcut-results", 1};

static int by_text(const void *a, const void *b)
{
    return strcmp(a, b);
}

static GList *sorted_keys(GHashTable *table)
{
    return g_list_sort(g_hash_table_get_keys(table), by_text);
}

static char *real_path(const char *path)
{
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? g_strdup(resolved) : g_canonicalize_filename(path, NULL);
}

/* The file itself may be a link, and stays one. */
static char *relative_path(const char *file, const char *folder)
{
    g_autofree char *parent = g_path_get_dirname(file);
    g_autofree char *name = g_path_get_basename(file);
    g_autofree char *real_parent = real_path(parent);
    g_autofree char *real_folder = real_path(folder);
    g_auto(GStrv) to = g_strsplit(real_parent + 1, "/", -1);
    g_auto(GStrv) from = g_strsplit(real_folder + 1, "/", -1);
    size_t shared = 0;
    while (to[shared] && g_strcmp0(to[shared], from[shared]) == 0)
        shared++;
    GString *path = g_string_new(NULL);
    for (size_t i = shared; from[i]; i++)
        g_string_append(path, "../");
    for (size_t i = shared; to[i]; i++)
        g_string_append_printf(path, "%s/", to[i]);
    return g_string_free(g_string_append(path, name), FALSE);
}

static crowdcut_status set_hash(json_t *object, const char *key, const char *path,
                                crowdcut_error *err)
{
    enum { CHUNK = 1 << 20 };
    FILE *file = fopen(path, "rbe");
    if (!file)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "cannot read %s: %s", path,
                             g_strerror(errno));
    XXH3_state_t *hash = XXH3_createState();
    XXH3_128bits_reset(hash);
    g_autofree char *chunk = g_malloc(CHUNK);
    for (size_t size = 0; (size = fread(chunk, 1, CHUNK, file)) > 0;)
        XXH3_128bits_update(hash, chunk, size);
    fclose(file);
    const XXH128_hash_t digest = XXH3_128bits_digest(hash);
    XXH3_freeState(hash);

    json_object_set_new(object, key,
                        json_sprintf("%016" PRIx64 "%016" PRIx64, digest.high64, digest.low64));
    return CROWDCUT_OK;
}

static crowdcut_status add_input(json_t *inputs, const char *name, const char *path,
                                 const char *content, const folder *folder, crowdcut_error *err)
{
    g_autofree char *relative = path ? relative_path(path, folder->path) : g_strdup(name);
    json_t *input =
        json_pack("{s:o, s:o}", "name", document_text(name), "path", document_text(relative));
    json_array_append_new(inputs, input);
    return set_hash(input, "xxh128", content, err);
}

/* What came through a pipe cannot be read again, so the trace made from it stands in. */
static crowdcut_status list_inputs(const study *study, const folder *folder, json_t *inputs,
                                   crowdcut_error *err)
{
    GHashTable *locations = study->settings->locations;
    g_autoptr(GList) names = sorted_keys(locations);
    for (const GList *name = names; name; name = name->next) {
        const char *path = g_hash_table_lookup(locations, name->data);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            TRY(add_input(inputs, name->data, path, path, folder, err));
    }
    for (guint s = 0; s < study->sources->len; s++) {
        const char *name = study_source_result_at(study, s)->name;
        const char *path = g_hash_table_lookup(locations, name);
        if (path ? !g_file_test(path, G_FILE_TEST_IS_REGULAR) : g_str_equal(name, "-"))
            TRY(add_input(inputs, name, NULL, study_source_at(study, s)->opens_as, folder, err));
    }
    return CROWDCUT_OK;
}

static json_t *list_settings(const command *command, const settings *settings, bool wishes)
{
    json_t *listed = json_object();
    g_autoptr(GList) names = sorted_keys(settings->values);
    for (const GList *name = names; name; name = name->next) {
        const option_spec *spec = command_option(command, name->data);
        if (spec && (wishes ? spec->lasting : !spec->incidental))
            json_object_set_new(listed, spec->name,
                                spec->argument ? document_text(settings_text(settings, spec->name))
                                               : json_true());
    }
    return listed;
}

static json_t *describe_source(const study_source *source, const source_result *result)
{
    const crowdcut_world *world = &source->world;
    json_t *notes = json_array();
    for (const char *const *note = result->notes; *note; note++)
        json_array_append_new(notes, document_text(*note));
    return json_pack("{s:o, s:s, s:I, s:o?, s:f, s:[ffff], s:[bb], s:f, s:f, s:b, s:o}", "name",
                     document_text(result->name), "format", source->format, "frames",
                     (json_int_t)result->frames, "frame_dt_s", json_real(result->frame_dt_s),
                     "ticks_per_frame", result->ticks_per_frame, "world", world->x0, world->y0,
                     world->x1, world->y1, "periodic", world->periodic_x, world->periodic_y,
                     "sector_size", world->sector_size, "view", world->view, "view_assumed",
                     result->view_assumed, "notes", notes);
}

json_t *manifest_versions(void)
{
    char mpi[MPI_MAX_LIBRARY_VERSION_STRING];
    int length = 0;
    MPI_Get_library_version(mpi, &length);
    mpi[strcspn(mpi, ",\n")] = '\0';
    json_t *versions =
        json_pack("{s:s, s:s, s:s}", "crowdcut", CROWDCUT_VERSION, "gsl", gsl_version, "mpi", mpi);
    for (const library_version *library = registry_libraries(); library->name; library++)
        json_object_set_new(versions, library->name, json_string(library->version));
    return versions;
}

crowdcut_status manifest_create(const command *command, const study *study, const folder *folder,
                                json_t **out, crowdcut_error *err)
{
    json_t *manifest = *out = document_create(&MANIFEST_FORMAT);
    json_t *names = json_array();
    json_t *details = json_array();
    json_t *inputs = json_array();
    for (guint s = 0; s < study->sources->len; s++) {
        const source_result *result = study_source_result_at(study, s);
        json_array_append_new(names, document_text(result->name));
        json_array_append_new(details, describe_source(study_source_at(study, s), result));
    }
    json_object_set_new(manifest, "command", json_string(command->name));
    json_object_set_new(manifest, "command_line", document_text(study->settings->command_line));
    json_object_set_new(manifest, "sources", names);
    json_object_set_new(manifest, "settings", list_settings(command, study->settings, false));
    json_object_set_new(manifest, "wishes", list_settings(command, study->settings, true));
    json_object_set_new(manifest, "prices", profile_prices(&study->profile.costs));
    json_object_set_new(manifest, "source_details", details);
    json_object_set_new(manifest, "inputs", inputs);
    json_object_set_new(manifest, "versions", manifest_versions());
    return list_inputs(study, folder, inputs, err);
}

/* A key under which the two objects differ, or NULL. */
static const char *differing_key(json_t *a, json_t *b)
{
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach (a, key, value)
        if (!json_equal(value, json_object_get(b, key)))
            return key;
    json_object_foreach (b, key, value)
        if (!json_object_get(a, key))
            return key;
    return NULL;
}

/* Names to hashes, since a study may move. */
static json_t *input_hashes(const json_t *manifest)
{
    json_t *hashes = json_object();
    size_t i = 0;
    const json_t *input = NULL;
    json_array_foreach (json_object_get(manifest, "inputs"), i, input)
        json_object_set(hashes, json_string_value(json_object_get(input, "name")),
                        json_object_get(input, "xxh128"));
    return hashes;
}

static bool agree_on(const json_t *a, const json_t *b, const char *key)
{
    return json_equal(json_object_get(a, key), json_object_get(b, key));
}

static crowdcut_status check_same_study(const json_t *begun, const json_t *now, const char *folder,
                                        crowdcut_error *err)
{
    json_auto_t *old_inputs = input_hashes(begun);
    json_auto_t *new_inputs = input_hashes(now);
    const struct {
        const char *kind;
        const char *name;
    } differences[] = {
        {"command", agree_on(begun, now, "command") ? NULL : ""},
        {"list of sources", agree_on(begun, now, "sources") ? NULL : ""},
        {"--", differing_key(json_object_get(begun, "settings"), json_object_get(now, "settings"))},
        {"content of ", differing_key(old_inputs, new_inputs)},
        {"version of ",
         differing_key(json_object_get(begun, "versions"), json_object_get(now, "versions"))},
        {"build of crowdcut",
         !json_object_get(begun, "build") || agree_on(begun, now, "build") ? NULL : ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(differences); i++)
        if (differences[i].name)
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "cannot resume %s, which was begun with another %s%s; go back to "
                                 "that, or start afresh with another --out",
                                 folder, differences[i].kind, differences[i].name);
    return CROWDCUT_OK;
}

crowdcut_status manifest_begin(json_t *manifest, study *study, folder *folder, crowdcut_error *err)
{
    g_autofree char *path =
        g_build_filename(folder->complete ? folder->path : folder->work, MANIFEST_NAME, NULL);
    /* Two builds of one version may differ in their results, and in the journal's layout. */
    TRY(set_hash(manifest, "build", "/proc/self/exe", err));
    if (folder->resumed || folder->complete) {
        json_auto_t *begun = NULL;
        TRY(document_load(path, &MANIFEST_FORMAT, 1, &begun, err));
        TRY(check_same_study(begun, manifest, folder->path, err));
        json_t *line = json_object_get(begun, "command_line");
        json_object_set(manifest, "command_line", line);
        g_free(study->settings->command_line);
        study->settings->command_line =
            g_strdup(json_is_string(line) ? json_string_value(line) : "");
    } else {
        TRY(document_save(manifest, path, err));
    }
    if (!folder->complete)
        folder_keep_work(folder);
    return CROWDCUT_OK;
}

static json_t *sorted_array(GList *texts)
{
    json_t *array = json_array();
    g_autoptr(GList) sorted = g_list_sort(texts, by_text);
    for (const GList *text = sorted; text; text = text->next)
        json_array_append_new(array, document_text(text->data));
    return array;
}

static bool holds_input(const json_t *manifest, const char *name)
{
    g_autofree char *as_folder = g_strconcat(name, "/", NULL);
    size_t i = 0;
    const json_t *input = NULL;
    json_array_foreach (json_object_get(manifest, "inputs"), i, input) {
        const char *path = json_string_value(json_object_get(input, "path"));
        if (g_str_equal(path, name) || g_str_has_prefix(path, as_folder))
            return true;
    }
    return false;
}

/* The earlier results in the folder, except those from which the new ones were made. */
static char **list_obsolete(const json_t *manifest, const folder *folder)
{
    g_autofree char *path = g_build_filename(folder->path, MANIFEST_NAME, NULL);
    g_auto(GStrv) earlier = manifest_listed_files(path);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (char **name = earlier; *name; name++)
        if (!holds_input(manifest, *name))
            g_strv_builder_add(names, *name);
    if (*earlier)
        g_strv_builder_add(names, MANIFEST_NAME);
    return g_strv_builder_end(names);
}

crowdcut_status manifest_commit(json_t *manifest, const study *study, folder *folder,
                                crowdcut_error *err)
{
    /* These matter only for resuming. */
    json_object_del(manifest, "wishes");
    json_object_del(manifest, "build");

    GList *workers = NULL;
    for (guint w = 0; w < study->workers->len; w++)
        workers = g_list_prepend(workers, study->workers->pdata[w]);
    json_object_set_new(manifest, "workers", sorted_array(workers));

    GList *files = NULL;
    g_autoptr(GDir) staged = g_dir_open(folder->staging, 0, NULL);
    for (const char *name = NULL; staged && (name = g_dir_read_name(staged));)
        files = g_list_prepend(files, (void *)g_intern_string(name));
    json_object_set_new(manifest, "files", sorted_array(files));

    g_autofree char *path = g_build_filename(folder->staging, MANIFEST_NAME, NULL);
    TRY(document_save(manifest, path, err));
    g_auto(GStrv) obsolete = list_obsolete(manifest, folder);
    return folder_commit(folder, obsolete, err);
}

char **manifest_listed_files(const char *path)
{
    json_auto_t *manifest = NULL;
    document_load(path, &MANIFEST_FORMAT, 1, &manifest, NULL);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    size_t i = 0;
    const json_t *name = NULL;
    json_array_foreach (json_object_get(manifest, "files"), i, name)
        if (json_is_string(name))
            g_strv_builder_add(names, json_string_value(name));
    return g_strv_builder_end(names);
}
