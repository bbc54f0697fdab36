#include "harness/results/staging.h"

#include "harness/results/manifest.h"
#include "harness/results/ownership.h"
#include "partitioners/core/status.h"
#include "scenarios/io/file.h"

void staging_discard(const char *staging, const char *folder)
{
    g_autoptr(GPtrArray) moved = owned_files(folder, staging);
    for (guint n = 0; n < moved->len; n++)
        if (!file_is_in(staging, moved->pdata[n]))
            owned_remove(folder, moved->pdata[n]);
    owned_remove(staging, MANIFEST_NAME); /* first, or the rest would pass for moved */
    file_remove_tree(staging);
}

static bool is_input(const json_t *manifest, const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    size_t i = 0;
    const json_t *input = NULL;
    json_array_foreach (json_object_get(manifest, "inputs"), i, input) {
        g_autofree char *read =
            g_build_filename(folder, json_string_value(json_object_get(input, "path")), NULL);
        if (file_is_same(path, read))
            return true;
    }
    return false;
}

crowdcut_status staging_check_inputs(const json_t *manifest, const char *folder,
                                     const char *command, bool assignments, crowdcut_error *err)
{
    const struct {
        bool written;
        const char *names;
    } results[] = {
        {true, "runs.csv steps.csv summary.csv timings.csv tables.md tables.tex report.html"},
        {assignments, "assignments.csv partition.csv"},
        {g_str_equal(command, "tune"), "search.csv"},
        {g_str_equal(command, "benchmark"), "benchmark.csv cases.csv"},
        {g_str_equal(command, "live"), "ranks.csv"},
    };
    for (size_t r = 0; r < G_N_ELEMENTS(results); r++) {
        g_auto(GStrv) names = g_strsplit(results[r].names, " ", -1);
        for (char **name = names; results[r].written && *name; name++)
            if (is_input(manifest, folder, *name))
                return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                     "%s in %s is an input of this command, and a result would "
                                     "take its place; choose another --out",
                                     *name, folder);
    }
    return CROWDCUT_OK;
}

static crowdcut_status record(json_t *manifest, const char *folder, const GPtrArray *names,
                              crowdcut_error *err)
{
    json_t *files = json_object();
    json_object_set_new(manifest, "files", files);
    for (guint n = 0; n < names->len; n++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[n], NULL);
        if (!g_str_equal(names->pdata[n], MANIFEST_NAME))
            TRY(manifest_set_hash(files, names->pdata[n], path, err));
    }
    return CROWDCUT_OK;
}

static crowdcut_status save(const json_t *manifest, const char *folder, crowdcut_error *err)
{
    g_autofree char *path = g_build_filename(folder, MANIFEST_NAME, NULL);
    return document_save(manifest, path, err);
}

crowdcut_status staging_commit(const char *staging, const char *folder, json_t *manifest,
                               crowdcut_error *err)
{
    g_autoptr(GPtrArray) names = files_within(staging);
    TRY(record(manifest, staging, names, err));
    TRY(save(manifest, staging, err));

    g_autoptr(GPtrArray) earlier = owned_files(folder, folder);
    for (guint n = 0; n < earlier->len; n++)
        if (!is_input(manifest, folder, earlier->pdata[n]))
            owned_remove(folder, earlier->pdata[n]);
    for (guint n = 0; n < names->len; n++)
        TRY(owned_move(staging, folder, names->pdata[n], err));
    return owned_move(staging, folder, MANIFEST_NAME, err);
}

static bool has(GPtrArray *names, const char *name)
{
    return g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL);
}

static crowdcut_status renew_file(const char *staging, const char *folder, const char *name,
                                  GPtrArray *owned, crowdcut_error *err)
{
    g_autofree char *from = g_build_filename(staging, name, NULL);
    g_autofree char *to = g_build_filename(folder, name, NULL);
    /* The baseline's table is what the user asked to renew, even after deleting rows from it. */
    const bool is_table = g_str_equal(name, "runs.csv");
    if (has(owned, name) || (is_table && !g_file_test(to, G_FILE_TEST_IS_SYMLINK))) {
        if (rename(from, to) != 0)
            return fail_write(to, err);
    } else if (is_table || (strchr(name, '/') && !file_is_in(folder, name))) {
        TRY(owned_move(staging, folder, name, err));
    } else {
        if (file_is_in(folder, name))
            fprintf(stderr, "crowdcut: %s is not as crowdcut wrote it, and stays as it is\n", to);
        return CROWDCUT_OK;
    }
    if (!has(owned, name))
        g_ptr_array_add(owned, g_strdup(name));
    return CROWDCUT_OK;
}

crowdcut_status staging_renew(const char *staging, const char *folder, json_t *manifest,
                              crowdcut_error *err)
{
    g_autoptr(GPtrArray) owned = owned_files(folder, folder);
    g_autoptr(GPtrArray) staged = files_within(staging);
    const bool redrawn = file_is_in(staging, "plots");
    for (guint n = owned->len; n-- > 0;)
        if (redrawn && strchr(owned->pdata[n], '/') && !has(staged, owned->pdata[n]) &&
            !is_input(manifest, folder, owned->pdata[n])) {
            owned_remove(folder, owned->pdata[n]);
            g_ptr_array_remove_index(owned, n);
        }
    for (guint n = 0; n < staged->len; n++)
        TRY(renew_file(staging, folder, staged->pdata[n], owned, err));
    TRY(record(manifest, folder, owned, err));
    if (has(owned, MANIFEST_NAME))
        return save(manifest, folder, err);
    /* Not in staging itself, where it would mark the renewed files as half of a commit. */
    g_autofree char *apart = g_build_filename(staging, "renewed", NULL);
    TRY(file_make_folder(apart, err));
    TRY(save(manifest, apart, err));
    return owned_move(apart, folder, MANIFEST_NAME, err);
}
