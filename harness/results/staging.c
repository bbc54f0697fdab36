#include "harness/results/staging.h"

#include "harness/results/manifest.h"
#include "partitioners/core/status.h"
#include "scenarios/io/file.h"

/* None if the folder has no manifest that can be read. Release with g_strfreev. */
static char **listed_files(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, MANIFEST_NAME, NULL);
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

static void remove_result(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (*name && *name != '.' && !strchr(name, '/'))
        file_remove_tree(path);
}

void staging_discard(const char *staging, const char *folder)
{
    g_auto(GStrv) names = listed_files(staging);
    for (char **name = names; *name; name++)
        if (!file_is_in(staging, *name))
            remove_result(folder, *name);
    remove_result(staging, MANIFEST_NAME); /* first, or the rest would pass for moved */
    file_remove_tree(staging);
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

/* Spares those from which the new ones were made. */
static void remove_earlier_results(const char *folder, const json_t *manifest)
{
    g_auto(GStrv) earlier = listed_files(folder);
    for (char **name = earlier; *name; name++)
        if (!holds_input(manifest, *name))
            remove_result(folder, *name);
    if (*earlier)
        remove_result(folder, MANIFEST_NAME);
}

/* What is still in the way is no earlier result, so it is the user's. */
static crowdcut_status set_aside(const char *path, crowdcut_error *err)
{
    for (int number = 1;; number++) {
        g_autofree char *backup = g_strdup_printf("%s.~%d~", path, number);
        if (g_file_test(backup, G_FILE_TEST_EXISTS))
            continue;
        if (rename(path, backup) != 0)
            return fail_write(path, err);
        fprintf(stderr, "crowdcut: your %s was in the way, and is now %s\n", path, backup);
        return CROWDCUT_OK;
    }
}

static crowdcut_status move_out(const char *staging, const char *folder, const char *name,
                                crowdcut_error *err)
{
    g_autofree char *from = g_build_filename(staging, name, NULL);
    g_autofree char *to = g_build_filename(folder, name, NULL);
    if (file_is_in(folder, name))
        TRY(set_aside(to, err));
    return rename(from, to) == 0 ? CROWDCUT_OK : fail_write(to, err);
}

crowdcut_status staging_commit(const char *staging, const char *folder, json_t *manifest,
                               crowdcut_error *err)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) staged = g_dir_open(staging, 0, NULL);
    for (const char *name = NULL; staged && (name = g_dir_read_name(staged));)
        g_ptr_array_add(names, g_strdup(name));
    manifest_set_list(manifest, "files", names);
    g_autofree char *path = g_build_filename(staging, MANIFEST_NAME, NULL);
    TRY(document_save(manifest, path, err));

    remove_earlier_results(folder, manifest);
    for (guint n = 0; n < names->len; n++)
        TRY(move_out(staging, folder, names->pdata[n], err));
    return move_out(staging, folder, MANIFEST_NAME, err);
}
