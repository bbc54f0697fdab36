#include "harness/cli/settings.h"

#include "partitioners/core/number.h"
#include "partitioners/core/status.h"

settings *settings_create(const char *command_name)
{
    settings *self = g_new0(settings, 1);
    self->command_name = command_name;
    self->arguments = g_ptr_array_new_with_free_func(g_free);
    self->values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    self->locations = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return self;
}

static void copy_value(void *name, void *value, void *copy)
{
    settings_set(copy, name, value);
}

static void copy_location(void *name, void *path, void *copy)
{
    settings_place(copy, name, path);
}

settings *settings_copy(const settings *self)
{
    settings *copy = settings_create(self->command_name);
    copy->command_line = g_strdup(self->command_line);
    for (guint i = 0; i < self->arguments->len; i++)
        g_ptr_array_add(copy->arguments, g_strdup(self->arguments->pdata[i]));
    g_hash_table_foreach(self->values, copy_value, copy);
    g_hash_table_foreach(self->locations, copy_location, copy);
    copy->base = g_strdup(self->base);
    return copy;
}

void settings_destroy(settings *self)
{
    if (!self)
        return;
    g_free(self->command_line);
    g_ptr_array_unref(self->arguments);
    g_hash_table_unref(self->values);
    g_hash_table_unref(self->locations);
    g_free(self->base);
    g_free(self);
}

void settings_set(settings *self, const char *name, const char *value)
{
    if (value)
        g_hash_table_replace(self->values, g_strdup(name), g_strdup(value));
    else
        g_hash_table_remove(self->values, name);
}

void settings_set_number(settings *self, const char *name, double value)
{
    g_autofree char *text = g_strdup_printf("%.17g", value);
    settings_set(self, name, text);
}

void settings_set_default(settings *self, const char *name, const char *value)
{
    if (!settings_has(self, name))
        settings_set(self, name, value);
}

const char *settings_text(const settings *self, const char *name)
{
    return g_hash_table_lookup(self->values, name);
}

bool settings_has(const settings *self, const char *name)
{
    return settings_text(self, name) != NULL;
}

static crowdcut_status parse(const char *name, const char *text, double min, double max, bool whole,
                             double *value, crowdcut_error *err)
{
    g_autofree char *option = g_strconcat("--", name, NULL);
    return number_parse(option, text, min, max, whole, value, err);
}

crowdcut_status settings_real(const settings *self, const char *name, double min, double max,
                              double *value, crowdcut_error *err)
{
    const char *text = settings_text(self, name);
    return text ? parse(name, text, min, max, false, value, err) : CROWDCUT_OK;
}

crowdcut_status settings_integer(const settings *self, const char *name, int64_t min, int64_t max,
                                 int64_t *value, crowdcut_error *err)
{
    const char *text = settings_text(self, name);
    if (!text)
        return CROWDCUT_OK;
    const double exact = 1e15; /* up to here, doubles hold every whole number */
    double parsed = 0;
    TRY(parse(name, text, MAX((double)min, -exact), MIN((double)max, exact), true, &parsed, err));
    *value = (int64_t)parsed;
    return CROWDCUT_OK;
}

crowdcut_status settings_list(const settings *self, const char *name, double min, double max,
                              bool whole, GArray *values, crowdcut_error *err)
{
    const char *text = settings_text(self, name);
    if (!text)
        return CROWDCUT_OK;
    g_auto(GStrv) words = g_strsplit(*text ? text : " ", ",", -1);
    for (char **word = words; *word; word++) {
        double value = 0;
        TRY(parse(name, g_strstrip(*word), min, max, whole, &value, err));
        g_array_append_val(values, value);
    }
    return CROWDCUT_OK;
}

char **settings_words(const settings *self, const char *name)
{
    const char *text = settings_text(self, name);
    return g_strsplit(text ? text : "", ",", -1);
}

void settings_place(const settings *self, const char *name, const char *path)
{
    g_hash_table_replace(self->locations, g_strdup(name), g_strdup(path));
}

const char *settings_locate(const settings *self, const char *name)
{
    if (!g_hash_table_contains(self->locations, name)) {
        const bool moved = self->base && !g_path_is_absolute(name);
        g_autofree char *path = moved ? g_build_filename(self->base, name, NULL) : g_strdup(name);
        settings_place(self, name, path);
    }
    return g_hash_table_lookup(self->locations, name);
}
