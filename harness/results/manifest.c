#include "harness/results/manifest.h"

#include <gsl/gsl_version.h>
#include <inttypes.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

#include "partitioners/core/status.h"
#include "partitioners/registry.h"
#include "scenarios/io/file.h"
#include "scenarios/traces/series.h"

const document_format MANIFEST_FORMAT = {"crowdcut-results", 2};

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

static char *spell_hash(XXH128_hash_t digest)
{
    return g_strdup_printf("%016" PRIx64 "%016" PRIx64, digest.high64, digest.low64);
}

char *manifest_hash_of(const void *bytes, size_t size)
{
    return spell_hash(XXH3_128bits(bytes, size));
}

crowdcut_status manifest_set_hash(json_t *object, const char *key, const char *path,
                                  crowdcut_error *err)
{
    enum { CHUNK = 1 << 20 };
    g_autofree char *chunk = g_malloc(CHUNK);
    g_auto(GStrv) series = g_file_test(path, G_FILE_TEST_IS_REGULAR)
                               ? g_strdupv((char *[]){(char *)path, NULL})
                               : series_files(path);
    XXH3_state_t *hash = XXH3_createState();
    XXH3_128bits_reset(hash);
    for (char **name = series; *name; name++) {
        FILE *file = fopen(*name, "rbe");
        if (!file) {
            XXH3_freeState(hash);
            return fail_read(*name, err);
        }
        for (size_t size = 0; (size = fread(chunk, 1, CHUNK, file)) > 0;)
            XXH3_128bits_update(hash, chunk, size);
        fclose(file);
    }
    g_autofree char *digest = spell_hash(XXH3_128bits_digest(hash));
    XXH3_freeState(hash);
    json_object_set_new(object, key, json_string(digest));
    return CROWDCUT_OK;
}

static crowdcut_status add_input(json_t *inputs, const char *name, const char *path,
                                 const char *content, const char *folder, crowdcut_error *err)
{
    g_autofree char *relative = path ? relative_path(path, folder) : g_strdup(name);
    json_t *input =
        json_pack("{s:o, s:o}", "name", document_text(name), "path", document_text(relative));
    json_array_append_new(inputs, input);
    return manifest_set_hash(input, "xxh128", content, err);
}

static bool can_be_reread(const char *path)
{
    g_auto(GStrv) series = series_files(path);
    return *series && g_file_test(*series, G_FILE_TEST_IS_REGULAR);
}

/* What came through a pipe cannot be read again, so the trace made from it stands in. */
static crowdcut_status list_inputs(const study *study, const char *folder, json_t *inputs,
                                   crowdcut_error *err)
{
    GHashTable *locations = study->settings->inputs->paths;
    g_autoptr(GList) names = sorted_keys(locations);
    for (const GList *name = names; name; name = name->next) {
        const char *path = g_hash_table_lookup(locations, name->data);
        if (can_be_reread(path))
            TRY(add_input(inputs, name->data, path, path, folder, err));
    }
    for (guint s = 0; s < study->sources->len; s++) {
        const char *name = study_source_result_at(study, s)->name;
        const char *path = g_hash_table_lookup(locations, name);
        if (path ? !can_be_reread(path) : g_str_equal(name, "-"))
            TRY(add_input(inputs, name, NULL, study_source_at(study, s)->opens_as, folder, err));
    }
    return CROWDCUT_OK;
}

json_t *manifest_settings(const command *command, const settings *settings, bool wishes)
{
    json_t *listed = json_object();
    g_autoptr(GArray) specs = command_options(command);
    for (guint i = 0; i < specs->len; i++) {
        const option_spec *spec = &g_array_index(specs, option_spec, i);
        g_autofree char *text = option_format(spec, settings);
        if (text && (wishes ? spec->lasting : !spec->incidental))
            json_object_set_new(listed, spec->name,
                                spec->argument ? document_text(text) : json_true());
    }
    return listed;
}

static json_t *describe_source(const study_source *source, const source_result *result)
{
    const crowdcut_world *world = &source->world;
    json_t *notes = json_array();
    for (const char *const *note = result->notes; *note; note++)
        json_array_append_new(notes, document_text(*note));
    const int axes = world_dimensions(world);
    json_t *corners = json_array();
    json_t *periodic = json_array();
    const double box[2][3] = {{world->x0, world->y0, world->z0}, {world->x1, world->y1, world->z1}};
    for (int i = 0; i < 2 * axes; i++)
        json_array_append_new(corners, json_real(box[i / axes][i % axes]));
    for (int axis = 0; axis < axes; axis++)
        json_array_append_new(periodic, json_boolean(world_is_periodic(world, axis)));
    return json_pack("{s:o, s:s, s:I, s:o?, s:f, s:b, s:o, s:o, s:f, s:f, s:b, s:b, s:o}", "name",
                     document_text(result->name), "format", source->format, "frames",
                     (json_int_t)result->frames, "frame_dt_s", json_real(result->frame_dt_s),
                     "ticks_per_frame", result->ticks_per_frame, "ticks_assumed",
                     source->ticks_assumed, "world", corners, "periodic", periodic, "sector_size",
                     world->sector_size, "view", world->view, "view_assumed", result->view_assumed,
                     "pinned", g_hash_table_contains(source->settings.inputs->pins, result->name),
                     "notes", notes);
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

crowdcut_status manifest_create(const command *command, const study *study, const char *folder,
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
    json_object_set_new(manifest, "settings", manifest_settings(command, study->settings, false));
    json_object_set_new(manifest, "prices", profile_prices(&study->profile.costs));
    json_object_set_new(manifest, "source_details", details);
    json_object_set_new(manifest, "inputs", inputs);
    json_object_set_new(manifest, "versions", manifest_versions());
    return list_inputs(study, folder, inputs, err);
}

void manifest_set_list(json_t *manifest, const char *key, const GPtrArray *texts)
{
    g_autoptr(GList) sorted = NULL;
    for (guint t = 0; t < texts->len; t++)
        sorted = g_list_insert_sorted(sorted, texts->pdata[t], by_text);
    json_t *array = json_array();
    for (const GList *text = sorted; text; text = text->next)
        json_array_append_new(array, document_text(text->data));
    json_object_set_new(manifest, key, array);
}
