/* Names alone cannot tell run1.csv and run2.csv from rank1.csv and rank2.csv. So for each number
 * that varies within a family of names, two files that differ only in it are read together. If
 * they make one trace, that number counts steps, ranks or restarts; if not, it counts runs. */
#include "scenarios/traces/series.h"

#include "scenarios/builtin/builtin.h"
#include "scenarios/traces/foreign/import.h"
#include "scenarios/traces/foreign/overlap.h"

typedef enum relation { SEPARATE, ADJOINING, OVERLAPPING } relation;

static relation relate(const char *a, const char *b, numbering fields,
                       const source_options *options)
{
    g_auto(reading) pair = {0};
    if (reading_open_files(&pair, (const char *[]){a, b, NULL}, fields, options, NULL) !=
            CROWDCUT_OK ||
        import_rows(&pair, NULL) != CROWDCUT_OK)
        return SEPARATE;
    g_autoptr(GArray) rows = rows_new();
    bool share_frames = false;
    for (double stamp = 0; stamp < INFINITY;) {
        if (reading_take_frame(&pair, rows, &stamp, NULL) != CROWDCUT_OK)
            return SEPARATE;
        for (guint i = 1; i < rows->len; i++)
            share_frames |= reading_part_of(&pair, rows_of(rows)[i].line)->file !=
                            reading_part_of(&pair, rows_of(rows)->line)->file;
    }
    if (pair.replaced_frames > 0)
        return OVERLAPPING;
    const part *first = reading_part_of(&pair, 0);
    const part *last = &g_array_index(pair.parts, part, pair.parts->len - 1);
    return share_frames || first->last_stamp < last->first_stamp ||
                   last->last_stamp < first->first_stamp || first->first_stamp == first->last_stamp
               ? ADJOINING
               : SEPARATE;
}

static bool field_joins(const char *const *family, numbering fields, int field,
                        const source_options *options)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const char *const *file = family; *file; file++) {
        char *key = filename_masked(*file, 1U << field, "#");
        const char *twin = g_hash_table_lookup(seen, key);
        g_hash_table_insert(seen, key, (void *)*file);
        if (twin)
            return relate(twin, *file, fields, options) != SEPARATE;
    }
    return true; /* it changes only along with another, as a time does with the step */
}

/* Lists of files. Each ends with NULL, and borrows its names. */
static GPtrArray *groups_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
}

static const char *const *files_of(const GPtrArray *groups, guint index)
{
    return (const char *const *)((const GPtrArray *)groups->pdata[index])->pdata;
}

/* Adds a group for each name that is left when these fields are masked. */
static void split(const char *const *files, unsigned fields, GPtrArray *groups)
{
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const char *const *file = files; *file; file++) {
        char *key = filename_masked(*file, fields, "#");
        GPtrArray *group = g_hash_table_lookup(known, key);
        if (!group)
            g_ptr_array_add(groups, group = g_ptr_array_new_null_terminated(1, NULL, TRUE));
        g_ptr_array_add(group, (void *)*file);
        g_hash_table_insert(known, key, group);
    }
}

static int compare_names(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

/* A dump that goes on under another name must show it by a step that both have, unless the user
 * has named their folder. */
static void join_restarts(GPtrArray *groups, relation least, const source_options *options)
{
    for (guint g = groups->len; g-- > 1;) {
        GPtrArray *before = groups->pdata[g - 1];
        const char *a = before->pdata[before->len - 1];
        const char *b = files_of(groups, g)[0];
        const bool later =
            fabs(file_first_step(files_of(groups, g - 1)[0]) - file_first_step(b)) > 0;
        if ((later || least == ADJOINING) &&
            relate(a, b, (numbering){.step = -1, .rank = -1}, options) >= least) {
            g_ptr_array_extend(before, groups->pdata[g], NULL, NULL);
            g_ptr_array_sort(before, compare_names);
            g_ptr_array_remove_index(groups, g);
        }
    }
}

static GPtrArray *find_traces(GPtrArray *files, relation least, const source_options *options)
{
    g_ptr_array_sort(files, compare_names);
    g_autoptr(GPtrArray) families = groups_new();
    split((const char *const *)files->pdata, ~0U, families);
    GPtrArray *groups = groups_new();
    for (guint f = 0; f < families->len; f++) {
        const char *const *family = files_of(families, f);
        const numbering fields = filenames_numbering(family);
        unsigned joining = 0;
        for (int field = 0; field < FILENAME_FIELDS; field++)
            if (fields.varying >> field & 1 && field_joins(family, fields, field, options))
                joining |= 1U << field;
        split(family, joining, groups);
    }
    if (families->len > 1)
        join_restarts(groups, least, options);
    return groups;
}

static char *name_of(const char *const *files)
{
    return files[1] ? filenames_pattern(files) : g_strdup(files[0]);
}

/* A folder or pattern may hold several traces. */
static void add_expanded(const char *name, const source_options *options, GStrvBuilder *sources)
{
    g_auto(GStrv) names = series_files(name);
    g_autoptr(GPtrArray) files = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (char **file = names; *file; file++)
        g_ptr_array_add(files, *file);
    g_autoptr(GPtrArray) groups = find_traces(files, ADJOINING, options);
    for (guint g = 0; g < groups->len; g++) {
        g_autofree char *own = groups->len > 1 ? name_of(files_of(groups, g)) : g_strdup(name);
        g_strv_builder_add(sources, own);
    }
}

/* Such a name means the scenario, even if a file or folder has it too. */
static bool is_builtin(const char *name)
{
    const builtin_scenario *builtin = scenario_builtins();
    while (builtin->name && !g_str_equal(builtin->name, name))
        builtin++;
    return builtin->name != NULL;
}

char **series_group(const char *const *names, const source_options *options)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GHashTable) group_of = g_hash_table_new(g_str_hash, g_str_equal);
    for (const char *const *name = names; *name; name++)
        if (!is_builtin(*name) && g_file_test(*name, G_FILE_TEST_IS_REGULAR) &&
            g_hash_table_insert(group_of, (void *)*name, NULL))
            g_ptr_array_add(files, (void *)*name);
    g_autoptr(GPtrArray) groups = find_traces(files, OVERLAPPING, options);
    for (guint g = 0; g < groups->len; g++)
        for (const char *const *file = files_of(groups, g); *file; file++)
            g_hash_table_insert(group_of, (void *)*file, (void *)files_of(groups, g));

    g_autoptr(GStrvBuilder) sources = g_strv_builder_new();
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    for (const char *const *name = names; *name; name++) {
        const char *const *group = g_hash_table_lookup(group_of, *name);
        if (is_builtin(*name))
            g_strv_builder_add(sources, *name);
        else if (!group)
            add_expanded(*name, options, sources);
        else if (g_hash_table_add(named, (void *)group) || !group[1]) {
            g_autofree char *own = name_of(group);
            g_strv_builder_add(sources, own);
        }
    }
    return g_strv_builder_end(sources);
}
