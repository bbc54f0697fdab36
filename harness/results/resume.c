#include "harness/results/resume.h"

#include "harness/results/study_file.h"
#include "partitioners/core/status.h"

crowdcut_status resume_recall(const command *command, const folder *folder, settings *settings,
                              crowdcut_error *err)
{
    bool bare = settings->sources.count == 0 && (folder->resumed || folder->complete);
    g_autoptr(GArray) specs = command_options(command);
    for (guint i = 0; i < specs->len; i++) {
        const option_spec *spec = &g_array_index(specs, option_spec, i);
        bare &= spec->incidental || !word_list_has(settings->given, spec->name);
    }
    if (!bare)
        return CROWDCUT_OK;
    return study_file_load(command, folder->resumed ? folder->work : folder->path, folder->path,
                           settings, err);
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

crowdcut_status resume_begin(const command *command, json_t *manifest, settings *settings,
                             folder *folder, crowdcut_error *err)
{
    g_autofree char *path =
        g_build_filename(folder->complete ? folder->path : folder->work, MANIFEST_NAME, NULL);
    json_auto_t *now = json_copy(manifest);
    json_object_set_new(now, "wishes", manifest_settings(command, settings, true));
    /* Two builds of one version may differ in their results, and in the journal's layout. */
    TRY(manifest_set_hash(now, "build", "/proc/self/exe", err));
    if (folder->resumed || folder->complete) {
        json_auto_t *begun = NULL;
        TRY(document_load(path, &MANIFEST_FORMAT, 1, &begun, err));
        TRY(check_same_study(begun, now, folder->path, err));
        json_t *line = json_object_get(begun, "command_line");
        json_object_set(manifest, "command_line", line);
        settings->command_line =
            g_intern_string(json_is_string(line) ? json_string_value(line) : "");
    }
    if (!folder->complete)
        folder_keep_work(folder);
    return folder->resumed || folder->complete ? CROWDCUT_OK : document_save(now, path, err);
}
