#include "metrics/statistics/naming.h"

#include <math.h>
#include <string.h>

/* Cuts "key=number" down to its key and returns the number. Anything else stays, and gives NAN. */
static double split_number(char *word)
{
    char *equals = strchr(word, '='), *end = NULL;
    const double value = equals ? g_ascii_strtod(equals + 1, &end) : NAN;
    if (!equals || end == equals + 1 || *end || isnan(value))
        return NAN;
    *equals = '\0';
    return value;
}

void naming_collect_keys(const run_result *run, GPtrArray *keys)
{
    g_auto(GStrv) words = g_strsplit(run->partitioner, ":", -1);
    for (char **word = words; *word; word++)
        if (!isnan(split_number(*word)) &&
            !g_ptr_array_find_with_equal_func(keys, *word, g_str_equal, NULL))
            g_ptr_array_add(keys, g_strdup(*word));
}

double naming_axis_value(const run_result *run, const char *axis)
{
    static const char *const names[] = {"ranks", "every", "sector_size", "view", "interval"};
    const double values[] = {run->ranks, run->every, run->sector_size, run->view,
                             run->interval > 0 ? run->interval : NAN};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (strcmp(axis, names[i]) == 0)
            return values[i];
    g_auto(GStrv) words = g_strsplit(run->partitioner, ":", -1);
    for (char **word = words; *word; word++) {
        const double value = split_number(*word);
        if (!isnan(value) && strcmp(*word, axis) == 0)
            return value;
    }
    return NAN;
}

/* Since a source's runs stand together, a sweep shows between two neighbours. */
bool naming_is_swept(const GPtrArray *all, const char *axis)
{
    for (guint i = 1; i < all->len; i++) {
        const configuration *a = all->pdata[i - 1], *b = all->pdata[i];
        if (strcmp(a->runs->source, b->runs->source) == 0 &&
            islessgreater(naming_axis_value(a->runs, axis), naming_axis_value(b->runs, axis)))
            return true;
    }
    return false;
}

/* The typed partitioner without its numbers, which all values of a sweep share. */
static const char *pattern_of(const run_result *run)
{
    g_auto(GStrv) words = g_strsplit(run->partitioner, ":", -1);
    for (char **word = words; *word; word++)
        split_number(*word);
    g_autofree char *pattern = g_strjoinv(":", words);
    return g_intern_string(pattern);
}

/* The words that two spellings of a partitioner have in common. */
static const char *shared_words(const char *a, const char *b)
{
    g_auto(GStrv) words = g_strsplit(a, ":", -1);
    g_auto(GStrv) others = g_strsplit(b, ":", -1);
    g_autoptr(GString) shared = g_string_new(NULL);
    for (char **word = words; *word; word++)
        if (g_strv_contains((const char *const *)others, *word))
            g_string_append_printf(shared, "%s%s", shared->len ? ":" : "", *word);
    return g_intern_string(shared->str);
}

/* The place of `key` in order of first appearance. */
static int number_of(GHashTable *numbers, const char *key)
{
    if (!g_hash_table_contains(numbers, key))
        g_hash_table_insert(numbers, (char *)key, GUINT_TO_POINTER(g_hash_table_size(numbers)));
    return GPOINTER_TO_INT(g_hash_table_lookup(numbers, key));
}

/* The typed partitioners that some source runs at several intervals. */
static GHashTable *find_swept_intervals(const GPtrArray *all)
{
    GHashTable *swept = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) latest = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < all->len; i++) {
        const run_result *run = ((const configuration *)all->pdata[i])->runs;
        const run_result *before = g_hash_table_lookup(latest, run->partitioner);
        if (before && (before->every != run->every || before->interval != run->interval) &&
            strcmp(before->source, run->source) == 0)
            g_hash_table_add(swept, (char *)run->partitioner);
        g_hash_table_insert(latest, (char *)run->partitioner, (run_result *)run);
    }
    return swept;
}

static void assign_labels(GPtrArray *all, bool with_sector_size)
{
    g_autoptr(GHashTable) swept_intervals = find_swept_intervals(all);
    for (guint i = 0; i < all->len; i++) {
        configuration *one = all->pdata[i];
        one->label = one->runs->partitioner;
        if (g_hash_table_contains(swept_intervals, one->label))
            one->label = one->runs->interval > 0
                             ? interned("%s:interval=%.12g", one->label, one->runs->interval)
                             : interned("%s:every=%d", one->label, one->runs->every);
        if (with_sector_size)
            one->label = interned("%s, sector %.12g", one->label, one->runs->sector_size);
        if (one->runs->hindsight)
            one->label = interned("%s (hindsight)", one->label);
    }
}

void naming_assign(GPtrArray *all, bool with_sector_size)
{
    assign_labels(all, with_sector_size);
    g_autoptr(GHashTable) patterns = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) variants =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    for (guint i = 0; i < all->len; i++) {
        configuration *one = all->pdata[i];
        const int index = one->family_index = number_of(patterns, pattern_of(one->runs));
        if ((guint)index == names->len) {
            g_ptr_array_add(names, (char *)one->runs->partitioner);
            g_ptr_array_add(variants, g_hash_table_new(g_str_hash, g_str_equal));
        }
        names->pdata[index] = (char *)shared_words(names->pdata[index], one->runs->partitioner);
        one->variant = number_of(variants->pdata[index], one->label);
    }
    for (guint i = 0; i < all->len; i++) {
        configuration *one = all->pdata[i];
        one->family = names->pdata[one->family_index];
    }
}
