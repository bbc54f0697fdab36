#include "harness/cli/settings.h"

#include <math.h>

#include "scenarios/traces/series.h"

/* Copies of the settings share their lists, so none of them may free one. */
static void *lasting(size_t size)
{
    static GSList *blocks;
    blocks = g_slist_prepend(blocks, g_malloc0(size));
    return blocks->data;
}

settings settings_start(const char *command_name)
{
    input_locations *inputs = lasting(sizeof *inputs);
    inputs->paths = g_hash_table_new(g_str_hash, g_str_equal);
    inputs->pins = g_hash_table_new(g_str_hash, g_str_equal);
    inputs->imports = g_hash_table_new(g_str_hash, g_str_equal);
    return (settings){.command_name = command_name, .source.seed = 1, .inputs = inputs};
}

number_list number_list_copy(const double *numbers, size_t count)
{
    double *copy = lasting(count * sizeof *copy);
    for (size_t i = 0; i < count; i++)
        copy[i] = numbers[i];
    return (number_list){count, copy};
}

number_list number_list_of(double number)
{
    return number_list_copy(&number, 1);
}

word_list word_list_copy(const char *const *words, size_t count)
{
    const char **copy = lasting(count * sizeof *copy);
    for (size_t i = 0; i < count; i++)
        copy[i] = g_intern_string(words[i]);
    return (word_list){count, copy};
}

word_list word_list_of(const char *word)
{
    return word_list_copy(&word, 1);
}

word_list word_list_plus(word_list list, const char *word)
{
    const char **longer = lasting((list.count + 1) * sizeof *longer);
    for (size_t i = 0; i < list.count; i++)
        longer[i] = list.at[i];
    longer[list.count] = g_intern_string(word);
    return (word_list){list.count + 1, longer};
}

bool word_list_has(word_list list, const char *word)
{
    for (size_t i = 0; i < list.count; i++)
        if (g_str_equal(list.at[i], word))
            return true;
    return false;
}

void settings_place(const settings *self, const char *name, const char *path)
{
    g_hash_table_replace(self->inputs->paths, (void *)g_intern_string(name),
                         (void *)g_intern_string(path));
}

const char *settings_locate(const settings *self, const char *name)
{
    const input_locations *inputs = self->inputs;
    if (!g_hash_table_contains(inputs->paths, name)) {
        const bool moved = inputs->base && !g_path_is_absolute(name);
        g_autofree char *path = moved ? g_build_filename(inputs->base, name, NULL) : g_strdup(name);
        settings_place(self, name, path);
    }
    return g_hash_table_lookup(inputs->paths, name);
}

void settings_pin(const settings *self, const char *source, pinned_defaults pinned)
{
    pinned_defaults *kept = lasting(sizeof *kept);
    *kept = pinned;
    g_hash_table_replace(self->inputs->pins, (void *)g_intern_string(source), kept);
}

settings settings_for_source(const settings *self, const char *source)
{
    settings own = *self;
    const pinned_defaults *pinned = g_hash_table_lookup(self->inputs->pins, source);
    if (!pinned)
        return own;
    own.source.verbatim = own.source.own_frames = true;
    if (own.source.dimensions == 0 && own.world.count < 6)
        own.source.dimensions = 2;
    if (own.source.ticks_per_frame == 0)
        own.source.ticks_per_frame = pinned->ticks_per_frame;
    if (own.sector_sizes.count == 0 && own.views.count < 2 &&
        (own.views.count == 0 || fabs(own.views.at[0] - pinned->view) <= 1e-12 * pinned->view))
        own.sector_sizes = number_list_of(pinned->sector_size);
    if (own.views.count == 0)
        own.views = number_list_of(pinned->view);
    return own;
}

static void add_files(GPtrArray *files, const char *name)
{
    g_auto(GStrv) series = series_files(name);
    for (char **file = series; *file; file++)
        g_ptr_array_add(files, g_strdup(*file));
}

GPtrArray *settings_input_files(const settings *self)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    for (size_t s = 0; s < self->sources.count; s++)
        add_files(files, self->sources.at[s]);
    g_autoptr(GList) paths = g_hash_table_get_values(self->inputs->paths);
    for (const GList *path = paths; path; path = path->next)
        add_files(files, path->data);
    return files;
}
