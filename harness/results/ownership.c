#include "harness/results/ownership.h"

#include <sys/stat.h>
#include <unistd.h>

#include "harness/results/manifest.h"
#include "partitioners/core/status.h"
#include "scenarios/io/file.h"

#define WORK_MARKER "crowdcut-work"
#define ADDED_LIST ".crowdcut-files"
#define SEAL "<!-- crowdcut "

/* The type of the entry itself, or 0 if there is none. */
static mode_t type_of(const char *path)
{
    struct stat entry;
    return lstat(path, &entry) == 0 ? entry.st_mode & S_IFMT : 0;
}

/* Whether the name leads to a regular file within the folder, by way of no link. */
static bool is_plain_file(const char *folder, const char *name)
{
    char base[PATH_MAX];
    char real[PATH_MAX];
    if (!realpath(folder, base))
        return false;
    g_autofree char *path = g_build_filename(base, name, NULL);
    return realpath(path, real) && g_str_equal(real, path) && type_of(path) == S_IFREG;
}

static crowdcut_status set_aside(const char *path, crowdcut_error *err)
{
    for (int number = 1; type_of(path); number++) {
        g_autofree char *backup = g_strdup_printf("%s.~%d~", path, number);
        if (type_of(backup))
            continue;
        if (rename(path, backup) != 0)
            return fail_write(path, err);
        fprintf(stderr, "crowdcut: your %s was in the way, and is now %s\n", path, backup);
    }
    return CROWDCUT_OK;
}

static void add_files(const char *folder, const char *prefix, GPtrArray *names)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *entry = NULL; entries && (entry = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, entry, NULL);
        g_autofree char *name = g_build_filename(prefix, entry, NULL);
        if (type_of(path) == S_IFDIR)
            add_files(path, name, names);
        else
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *files_within(const char *folder)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    add_files(folder, "", names);
    g_ptr_array_sort(names, by_name);
    return names;
}

/* Version 1 lists plots/ as a whole. A figure's files have its name, and so has its script's first
 * line. */
static void list_figures(const char *folder, json_t *files)
{
    g_autoptr(GRegex) form =
        g_regex_new("^(?|([\\w-]+)\\.(?:gp|dat|svg|png|pdf|gif)|panels/([\\w-]+)\\.\\d+\\.png)$",
                    G_REGEX_RAW, 0, NULL);
    g_autofree char *plots = g_build_filename(folder, "plots", NULL);
    g_autoptr(GPtrArray) names = files_within(plots);
    for (guint n = 0; n < names->len; n++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(form, names->pdata[n], 0, &match))
            continue;
        g_autofree char *figure = g_match_info_fetch(match, 1);
        g_autofree char *path = g_strdup_printf("%s/%s.gp", plots, figure);
        g_autofree char *opening = g_strdup_printf("name = \"%s\"\nwidth = ", figure);
        g_autofree char *name = g_build_filename("plots", names->pdata[n], NULL);
        g_autofree char *script = NULL;
        if (g_file_get_contents(path, &script, NULL, NULL) && g_str_has_prefix(script, opening))
            json_object_set_new(files, name, json_null());
    }
}

/* Names to hashes, or to null where the manifest has none. NULL without a manifest. */
static json_t *listed_files(const char *manifest_folder)
{
    g_autofree char *path = g_build_filename(manifest_folder, MANIFEST_NAME, NULL);
    json_auto_t *manifest = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        document_load(path, &MANIFEST_FORMAT, 1, &manifest, NULL) != CROWDCUT_OK)
        return NULL;
    json_t *listed = json_object_get(manifest, "files");
    json_t *files = json_is_object(listed) ? json_incref(listed) : json_object();
    size_t i = 0;
    const json_t *name = NULL;
    json_array_foreach (listed, i, name)
        json_object_set_new(files, json_string_value(name), json_null());
    if (json_object_get(files, "plots"))
        list_figures(manifest_folder, files);
    return files;
}

static bool has_hash(const char *path, const char *hash)
{
    json_auto_t *now = json_object();
    return manifest_set_hash(now, "hash", path, NULL) == CROWDCUT_OK &&
           g_str_equal(json_string_value(json_object_get(now, "hash")), hash);
}

/* Without a hash, the time tells. The manifest was written last, though a copy may take a moment.
 */
static bool is_no_newer(const char *path, const char *manifest_path)
{
    struct stat file;
    struct stat manifest;
    return stat(path, &file) == 0 && stat(manifest_path, &manifest) == 0 &&
           file.st_mtime <= manifest.st_mtime + 1;
}

GPtrArray *owned_files(const char *folder, const char *manifest_folder)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *manifest_path = g_build_filename(manifest_folder, MANIFEST_NAME, NULL);
    json_auto_t *files = listed_files(manifest_folder);
    const char *name = NULL;
    const json_t *hash = NULL;
    json_object_foreach (files, name, hash) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (is_plain_file(folder, name) &&
            (json_is_string(hash) ? has_hash(path, json_string_value(hash))
                                  : is_no_newer(path, manifest_path)))
            g_ptr_array_add(names, g_strdup(name));
    }
    if (files && file_is_same(folder, manifest_folder) && is_plain_file(folder, MANIFEST_NAME))
        g_ptr_array_add(names, g_strdup(MANIFEST_NAME));
    return names;
}

void owned_remove(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    unlink(path);
    const char *first = path + strlen(path) - strlen(name);
    for (char *slash = NULL; (slash = strrchr(first, '/'));) {
        *slash = '\0';
        rmdir(path);
    }
}

crowdcut_status owned_move(const char *from, const char *to, const char *name, crowdcut_error *err)
{
    g_autofree char *source = g_build_filename(from, name, NULL);
    g_autofree char *target = g_build_filename(to, name, NULL);
    for (char *end = target + strlen(target) - strlen(name); (end = strchr(end, '/')); end++) {
        g_autofree char *parent = g_strndup(target, (gsize)(end - target));
        if (type_of(parent) != S_IFDIR)
            TRY(set_aside(parent, err));
        TRY(file_make_folder(parent, err));
    }
    TRY(set_aside(target, err));
    return rename(source, target) == 0 ? CROWDCUT_OK : fail_write(target, err);
}

/* One without files counts too, since a command may be killed before it writes the marker. */
bool owned_is_work(const char *path)
{
    if (type_of(path) != S_IFDIR)
        return false;
    if (file_is_in(path, WORK_MARKER))
        return true;
    g_autofree char *manifest_path = g_build_filename(path, MANIFEST_NAME, NULL);
    json_auto_t *begun = NULL; /* version 1 left no marker, and named its build only here */
    document_load(manifest_path, &MANIFEST_FORMAT, 1, &begun, NULL);
    g_autoptr(GPtrArray) names = files_within(path);
    return json_object_get(begun, "build") || names->len == (begun ? 1 : 0);
}

crowdcut_status owned_make_work(const char *path, crowdcut_error *err)
{
    TRY(file_make_folder(path, err));
    g_autofree char *marker = g_build_filename(path, WORK_MARKER, NULL);
    FILE *file = fopen(marker, "ae");
    return file ? close_written(file, marker, err) : fail_write(path, err);
}

/* The manifest goes first, so that half of a journal never passes for an interrupted study, and the
 * marker last. */
void owned_remove_work(const char *path)
{
    if (!owned_is_work(path))
        return;
    owned_make_work(path, NULL);
    owned_remove(path, MANIFEST_NAME);
    g_autoptr(GPtrArray) names = files_within(path);
    for (guint n = 0; n < names->len; n++)
        if (!g_str_equal(names->pdata[n], WORK_MARKER))
            owned_remove(path, names->pdata[n]);
    file_remove_tree(path);
}

crowdcut_status owned_add(const char *folder, const char *name, GBytes *content,
                          crowdcut_error *err)
{
    g_autofree char *list_path = g_build_filename(folder, ADDED_LIST, NULL);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    gsize size = 0;
    const void *bytes = g_bytes_get_data(content, &size);
    g_autofree char *hash = manifest_hash_of(bytes, size);
    if (type_of(list_path) != S_IFREG)
        TRY(set_aside(list_path, err));
    FILE *list = fopen(list_path, "ae");
    if (!list)
        return fail_write(list_path, err);
    fprintf(list, "%s %s\n", hash, name);
    TRY(close_written(list, list_path, err));
    TRY(set_aside(path, err));
    return file_write(path, bytes, size, err);
}

void owned_remove_added(const char *folder)
{
    g_autofree char *list_path = g_build_filename(folder, ADDED_LIST, NULL);
    g_autofree char *list = NULL;
    if (type_of(list_path) != S_IFREG || !g_file_get_contents(list_path, &list, NULL, NULL))
        return;
    for (char *rest = list; rest;) {
        char *name = strsep(&rest, "\n");
        const char *hash = strsep(&name, " ");
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (name && is_plain_file(folder, name) && has_hash(path, hash))
            unlink(path);
    }
    unlink(list_path);
}

/* Whether a manifest beside the file, or up to two folders above it, lists it. */
static bool is_result(const char *path)
{
    char real[PATH_MAX];
    if (!realpath(path, real))
        return false;
    const char *slash = real + strlen(real);
    for (int up = 0; up < 3 && (slash = memrchr(real, '/', (size_t)(slash - real))); up++) {
        g_autofree char *folder = g_strndup(real, (gsize)(slash + 1 - real));
        json_auto_t *files = listed_files(folder);
        if (files && (json_object_get(files, slash + 1) || g_str_equal(slash + 1, MANIFEST_NAME) ||
                      g_str_equal(slash + 1, "runs.csv")))
            return true;
    }
    return false;
}

static crowdcut_status check_expendable(const settings *settings, const char *path,
                                        crowdcut_error *err)
{
    g_autoptr(GPtrArray) inputs = settings_input_files(settings);
    const char *role = g_file_test(path, G_FILE_TEST_IS_DIR) ? "a folder"
                       : is_result(path)                     ? "part of a results folder"
                                                             : NULL;
    for (guint i = 0; i < inputs->len && g_file_test(path, G_FILE_TEST_IS_REGULAR); i++)
        role = file_is_same(path, inputs->pdata[i]) ? "an input of this command" : role;
    if (role)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "%s is %s; name another file to write", path,
                             role);
    return CROWDCUT_OK;
}

crowdcut_status owned_check_file(const settings *settings, const char *path, crowdcut_error *err)
{
    TRY(check_expendable(settings, path, err));
    if (type_of(path) && !settings->force)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "%s exists; choose another -o, or replace it with --force", path);
    g_autofree char *parent = g_path_get_dirname(path);
    return access(parent, W_OK) == 0 ? CROWDCUT_OK : fail_write(path, err);
}

/* What writing to the path would replace: NULL for a new or empty file, a pipe or our own output.
 */
static char *earlier_text(const char *path)
{
    char *text = NULL;
    gsize size = 0;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && !file_is_same(path, "/dev/stdout") &&
        !file_is_same(path, "/dev/stderr") && !g_file_get_contents(path, &text, &size, NULL))
        return g_strdup("");
    if (size == 0)
        g_clear_pointer(&text, g_free);
    return text;
}

static char *seal_of(const char *text, size_t size)
{
    g_autofree char *hash = manifest_hash_of(text, size);
    return g_strconcat(SEAL, hash, " -->\n", NULL);
}

static bool is_sealed(const char *text)
{
    const char *last = g_strrstr(text, SEAL);
    g_autofree char *seal = last ? seal_of(text, (size_t)(last - text)) : NULL;
    return seal && g_str_equal(last, seal);
}

crowdcut_status owned_check_report(const settings *settings, const char *path, const char *pattern,
                                   crowdcut_error *err)
{
    TRY(check_expendable(settings, path, err));
    g_autofree char *text = earlier_text(path);
    if (text && !is_sealed(text) && !g_regex_match_simple(pattern, text, G_REGEX_RAW, 0))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "%s exists, and is no earlier report; name another file, or remove it",
                             path);
    return CROWDCUT_OK;
}

/* In place, since CI systems hand out files and pipes that they have made. */
crowdcut_status owned_write_report(const char *path, const char *text, crowdcut_error *err)
{
    g_autofree char *parent = g_path_get_dirname(path);
    TRY(file_make_folder(parent, err));
    g_autofree char *before = earlier_text(path);
    if (before && !is_sealed(before))
        TRY(set_aside(path, err));
    fflush(stdout);
    FILE *file = fopen(path, before ? "we" : "ae");
    if (!file)
        return fail_write(path, err);
    g_autofree char *seal = seal_of(text, strlen(text));
    fprintf(file, "%s%s", text, seal);
    return close_written(file, path, err);
}
