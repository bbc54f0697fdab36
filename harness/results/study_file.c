#include "harness/results/study_file.h"

#include "harness/results/manifest.h"
#include "partitioners/core/status.h"
#include "scenarios/traces/series.h"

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
        option_spec found;
        const option_spec *spec = &found;
        const bool known = command_option(command, "setting", name, &found, err) == CROWDCUT_OK;
        if (!known && !is_manifest)
            return CROWDCUT_ERR_INPUT;
        if (!known || word_list_has(settings->given, name))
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
            TRY(option_parse(spec, text->str, settings, err));
    }
    return CROWDCUT_OK;
}

static crowdcut_status read_sources(const json_t *sources, settings *settings, crowdcut_error *err)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    size_t i = 0;
    const json_t *name = NULL;
    json_array_foreach (sources, i, name) {
        if (!json_is_string(name))
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "\"sources\" must list names in quotes");
        g_ptr_array_add(names, (void *)json_string_value(name));
    }
    if (settings->sources.count == 0)
        settings->sources = word_list_copy((const char *const *)names->pdata, names->len);
    return CROWDCUT_OK;
}

static bool names_files(const char *source)
{
    g_auto(GStrv) files = series_files(source);
    return *files && g_file_test(*files, G_FILE_TEST_EXISTS);
}

/* Only files that make a series change their names, to the series' own. */
static void join_series(settings *settings)
{
    const word_list typed = settings->sources;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t s = 0; s < typed.count; s++) {
        const char *base = g_path_is_absolute(typed.at[s]) ? "" : settings->inputs->base;
        g_autofree char *path = g_build_filename(base, typed.at[s], NULL);
        g_strv_builder_add(builder, names_files(path) ? path : typed.at[s]);
    }
    g_auto(GStrv) paths = g_strv_builder_end(builder);
    g_auto(GStrv) joined = series_group((const char *const *)paths, &settings->source);
    if (g_strv_length(joined) == typed.count)
        return;
    settings->sources = word_list_copy((const char *const *)joined, g_strv_length(joined));
    for (char **name = joined; *name; name++)
        if (names_files(*name))
            settings_place(settings, *name, *name);
}

static double member_number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

/* The defaults for traces have changed since version 1, so its folders keep those that they were
 * made with, also after `check --update` has made them version 2. */
static void pin_defaults(const json_t *manifest, settings *settings)
{
    const bool first_version = member_number(manifest, "version") == 1;
    size_t i = 0;
    const json_t *source = NULL;
    json_array_foreach (json_object_get(manifest, "source_details"), i, source) {
        const char *name = json_string_value(json_object_get(source, "name"));
        const char *format = json_string_value(json_object_get(source, "format"));
        if (name && g_strcmp0(format, "scenario") != 0 &&
            (first_version || json_is_true(json_object_get(source, "pinned"))))
            settings_pin(settings, name,
                         (pinned_defaults){member_number(source, "ticks_per_frame"),
                                           member_number(source, "view"),
                                           member_number(source, "sector_size")});
    }
}

/* Version 1 knew no price for the work within a call, which the presets now have. */
static void pin_prices(const json_t *manifest, settings *settings)
{
    const char *costs = settings->costs ? settings->costs : "walksim";
    if (member_number(manifest, "version") > 1 ||
        g_hash_table_contains(settings->inputs->paths, costs))
        return;
    g_autofree char *pinned = g_strconcat(costs, ",operation=0", NULL);
    settings->costs = g_intern_string(pinned);
}

/* Files named on the command line stay relative to the working folder. */
static void locate_typed_files(const command *command, settings *settings)
{
    for (guint a = 0; a < settings->sources.count; a++)
        if (names_files(settings->sources.at[a]))
            settings_locate(settings, settings->sources.at[a]);
    g_autoptr(GArray) specs = command_options(command);
    for (guint i = 0; i < specs->len; i++) {
        const option_spec *spec = &g_array_index(specs, option_spec, i);
        g_autofree char *text = spec->names_files ? option_format(spec, settings) : NULL;
        g_auto(GStrv) words = g_strsplit(text ? text : "", ",", -1);
        for (char **word = words; *word; word++)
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
            g_hash_table_contains(settings->inputs->paths, name))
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

    const bool lists_sources = settings->sources.count == 0;
    const bool sets_costs = !settings->costs;
    locate_typed_files(command, settings);
    g_autofree char *parent = g_path_get_dirname(file);
    settings->inputs->base = g_intern_string(base ? base : parent);
    place_inputs(json_object_get(study, "inputs"), settings->inputs->base, settings);
    TRY(fail_within(err, read_sources(json_object_get(study, "sources"), settings, err), file));
    TRY(read_options(command, json_object_get(study, "wishes"), is_manifest, settings, err));
    TRY(fail_within(
        err, read_options(command, json_object_get(study, "settings"), is_manifest, settings, err),
        file));
    if (is_manifest && sets_costs)
        pin_prices(study, settings);
    if (is_manifest)
        pin_defaults(study, settings);
    else if (lists_sources)
        join_series(settings);
    return CROWDCUT_OK;
}
