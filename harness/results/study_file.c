#include "harness/results/study_file.h"

#include "harness/results/manifest.h"
#include "partitioners/core/status.h"

static const document_format STUDY_FORMAT = {"crowdcut-study", 1};

/* Spells a value as on the command line. Gives false for one that has no such spelling. */
static bool append_value(GString *text, const json_t *value)
{
    if (json_is_string(value))
        g_string_append(text, json_string_value(value));
    else if (json_is_number(value))
        g_string_append_printf(text, "%.15g", json_number_value(value));
    size_t i = 0;
    const json_t *item = NULL;
    json_array_foreach (value, i, item)
        if (!append_value(g_string_append(text, i ? "," : ""), item))
            return false;
    return json_is_string(value) || json_is_number(value) || json_array_size(value) > 0;
}

static crowdcut_status read_options(const command *command, json_t *options, bool is_manifest,
                                    settings *settings, crowdcut_error *err)
{
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach (options, name, value) {
        const option_spec *spec = command_option(command, name);
        if (!spec && !is_manifest) {
            command_fail_unknown(command, "setting", name, err);
            return CROWDCUT_ERR_INPUT;
        }
        if (!spec || settings_has(settings, name))
            continue;
        if (spec->incidental && !spec->lasting)
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "\"%s\" is no part of a study; give --%s on the command line",
                                 name, name);
        g_autoptr(GString) text = g_string_new(NULL);
        if (spec->argument ? !append_value(text, value) : !json_is_boolean(value))
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "\"%s\" must be %s", name,
                                 spec->argument ? "text, a number or a list of them"
                                                : "true or false");
        if (!json_is_false(value))
            settings_set(settings, name, text->str);
    }
    return CROWDCUT_OK;
}

static crowdcut_status read_sources(const json_t *sources, settings *settings, crowdcut_error *err)
{
    const bool wanted = settings->arguments->len == 0;
    size_t i = 0;
    const json_t *name = NULL;
    json_array_foreach (sources, i, name) {
        if (!json_is_string(name))
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "\"sources\" must list names in quotes");
        if (wanted)
            g_ptr_array_add(settings->arguments, g_strdup(json_string_value(name)));
    }
    return CROWDCUT_OK;
}

/* Files named on the command line stay relative to the working folder. */
static void pin_typed_files(const command *command, settings *settings)
{
    for (guint a = 0; a < settings->arguments->len; a++)
        if (g_file_test(settings->arguments->pdata[a], G_FILE_TEST_EXISTS))
            settings_locate(settings, settings->arguments->pdata[a]);
    g_autoptr(GList) names = g_hash_table_get_keys(settings->values);
    for (const GList *name = names; name; name = name->next) {
        const option_spec *spec = command_option(command, name->data);
        g_auto(GStrv) words = settings_words(settings, name->data);
        for (char **word = words; spec && spec->names_files && *word; word++)
            if (g_file_test(*word, G_FILE_TEST_EXISTS))
                settings_locate(settings, *word);
    }
}

static void place_inputs(const json_t *inputs, const char *base, const settings *settings)
{
    size_t i = 0;
    const json_t *input = NULL;
    json_array_foreach (inputs, i, input) {
        const char *name = json_string_value(json_object_get(input, "name"));
        const char *relative = json_string_value(json_object_get(input, "path"));
        if (!name || !relative || g_str_equal(name, "-") ||
            g_hash_table_contains(settings->locations, name))
            continue;
        g_autofree char *path = g_build_filename(base, relative, NULL);
        settings_place(settings, name, path);
    }
}

static crowdcut_status check_members(json_t *study, crowdcut_error *err)
{
    static const char *const known[] = {"format", "version", "sources", "settings", NULL};
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach (study, name, value)
        if (!g_strv_contains(known, name) ||
            (g_str_equal(name, "sources") && !json_is_array(value)) ||
            (g_str_equal(name, "settings") && !json_is_object(value)))
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "\"%s\" is out of place; a study has a list \"sources\" and an "
                                 "object \"settings\"",
                                 name);
    return CROWDCUT_OK;
}

crowdcut_status study_file_load(const command *command, const char *path, const char *base,
                                settings *settings, crowdcut_error *err)
{
    g_autofree char *file = g_file_test(path, G_FILE_TEST_IS_DIR)
                                ? g_build_filename(path, MANIFEST_NAME, NULL)
                                : g_strdup(path);
    json_auto_t *study = NULL;
    TRY(document_load(file, (const document_format[]){STUDY_FORMAT, MANIFEST_FORMAT}, 2, &study,
                      err));
    const bool is_manifest =
        g_str_equal(json_string_value(json_object_get(study, "format")), MANIFEST_FORMAT.name);
    if (!is_manifest)
        TRY(fail_within(err, check_members(study, err), file));

    pin_typed_files(command, settings);
    g_free(settings->base);
    settings->base = base ? g_strdup(base) : g_path_get_dirname(file);
    place_inputs(json_object_get(study, "inputs"), settings->base, settings);
    TRY(fail_within(err, read_sources(json_object_get(study, "sources"), settings, err), file));
    TRY(read_options(command, json_object_get(study, "wishes"), is_manifest, settings, err));
    return fail_within(
        err, read_options(command, json_object_get(study, "settings"), is_manifest, settings, err),
        file);
}
