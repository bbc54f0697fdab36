#include "scenarios/traces/foreign/filenames.h"

#include <glib/gstdio.h>
#include <glob.h>

#include "scenarios/traces/text/input.h"

static const char DIGITS[] = "0123456789";

/* Where a field starts, or NULL. */
static const char *find_field(const char *name, int field)
{
    for (size_t at = strlen(name); at-- > 0;)
        if (g_ascii_isdigit(name[at]) && (at == 0 || !g_ascii_isdigit(name[at - 1])) &&
            field-- == 0)
            return name + at;
    return NULL;
}

double filename_number(const char *name, int field)
{
    const char *digits = field >= 0 ? find_field(name, field) : NULL;
    return digits ? (double)g_ascii_strtoull(digits, NULL, 10) : NAN;
}

char *filename_masked(const char *name, unsigned fields, const char *mark)
{
    GString *masked = g_string_new(name);
    const char *digits = NULL;
    for (int field = 0; field < FILENAME_FIELDS && (digits = find_field(name, field)); field++)
        if (fields >> field & 1) {
            g_string_erase(masked, digits - name, (gssize)strspn(digits, DIGITS));
            g_string_insert(masked, digits - name, mark);
        }
    return g_string_free(masked, FALSE);
}

double filename_step(const char *name, numbering fields)
{
    if (!fields.has_decimals)
        return filename_number(name, fields.step);
    const char *whole = find_field(name, fields.step);
    const char *decimals = find_field(name, fields.step - 1);
    g_autofree char *text = g_strndup(whole, (size_t)(decimals - whole) + strspn(decimals, DIGITS));
    return g_ascii_strtod(text, NULL);
}

/* With a fixed number of decimals, or with no more than are needed. */
static bool spells_decimals(const char *const *files, int field)
{
    bool is_fixed = true;
    bool is_least = true;
    for (const char *const *file = files; *file; file++) {
        const char *whole = find_field(*file, field);
        const char *point = whole ? whole + strspn(whole, DIGITS) : NULL;
        const size_t size = point && *point == '.' ? strspn(point + 1, DIGITS) : 0;
        if (size == 0)
            return false;
        is_fixed &= size == strspn(find_field(files[0], field - 1), DIGITS);
        is_least &= size == 1 || point[size] != '0';
    }
    return is_fixed || is_least;
}

static int compare_reals(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The steps that the names have under a numbering, each once and in order. */
static GArray *list_steps(const char *const *files, numbering fields)
{
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(double));
    for (const char *const *file = files; *file; file++)
        g_array_append_vals(steps, &(double){filename_step(*file, fields)}, 1);
    g_array_sort(steps, compare_reals);
    double *at = (double *)steps->data;
    guint kept = 1;
    for (guint i = 1; i < steps->len; i++)
        if (at[i] != at[kept - 1])
            at[kept++] = at[i];
    return g_array_set_size(steps, kept);
}

/* Tells t_1.25 from step 1 of rank 25. Times are evenly spaced, or else seldom share their
 * decimals; ranks count up, and recur at each step. */
static bool has_decimals(const char *const *files, int field)
{
    if (!spells_decimals(files, field))
        return false;
    g_autoptr(GArray) times = list_steps(files, (numbering){.step = field, .has_decimals = true});
    g_autoptr(GArray) tails = list_steps(files, (numbering){.step = field - 1});
    const double *at = (const double *)times->data;
    const double last = at[times->len - 1];
    bool is_even = times->len > 2;
    for (guint i = 2; i < times->len; i++)
        is_even &= fabs((at[i] - at[i - 1]) / (at[1] - at[0]) - 1) < 0.6;
    const char *whole = find_field(files[0], field);
    const bool counts_up = g_array_index(tails, double, tails->len - 1) <= tails->len;
    const bool is_time = floor(at[0]) == floor(last) ? last < 1 && !counts_up
                         : counts_up ? is_even && (whole == files[0] || whole[-1] != '.')
                                     : is_even || 2 * tails->len > times->len;
    return tails->len > 1 && is_time && isnan(file_first_step(files[0]));
}

numbering filenames_numbering(const char *const *files)
{
    numbering found = {.step = -1, .rank = -1};
    for (int field = 1; field < FILENAME_FIELDS && !found.has_decimals; field++)
        if (has_decimals(files, field))
            found = (numbering){.step = field, .rank = -1, .has_decimals = true};
    double highest[FILENAME_FIELDS] = {0};
    for (int field = 0; field < FILENAME_FIELDS; field++) {
        const double first = filename_number(files[0], field);
        g_autoptr(GHashTable) values =
            g_hash_table_new_full(g_double_hash, g_double_equal, g_free, NULL);
        for (const char *const *file = files; *file && !isnan(first); file++) {
            const double value = filename_number(*file, field);
            g_hash_table_add(values, g_memdup2(&value, sizeof value));
            highest[field] = isnan(value) || value > highest[field] ? value : highest[field];
        }
        if (g_hash_table_size(values) < 2 || isnan(highest[field]))
            continue;
        found.varying |= 1U << field;
        if (found.has_decimals && (field == found.step || field == found.step - 1))
            continue;
        if (!found.has_decimals && (found.step < 0 || highest[field] > highest[found.step]))
            found.step = field;
        if (highest[field] + 1 == g_hash_table_size(values))
            found.rank =
                found.rank < 0 || highest[field] < highest[found.rank] ? field : found.rank;
    }
    return found;
}

double file_first_step(const char *name)
{
    input head;
    const bool opened = input_open(&head, name, NULL) == CROWDCUT_OK;
    g_autofree char *text = g_strndup(head.unread.at, opened ? MIN(head.unread.size, 4096) : 0);
    input_close(&head);
    g_autoptr(GRegex) start = g_regex_new("ITEM: TIMESTEP\\s+(\\S+)\\s+ITEM: NUMBER OF ATOMS",
                                          G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *step =
        g_regex_match(start, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    return step ? g_ascii_strtod(step, NULL) : NAN;
}

/* Files whose names differ only in their numbers. */
typedef struct family {
    int count;
    int64_t bytes;
    bool is_dump;
    const char *ending;
} family;

static family *family_of(GHashTable *families, const char *file)
{
    char *key = filename_masked(file, ~0U, "#");
    family *found = g_hash_table_lookup(families, key);
    if (found) {
        g_free(key);
        return found;
    }
    const char *ending = strrchr(key, '.');
    found = g_new(family, 1);
    *found = (family){.is_dump = !isnan(file_first_step(file)), .ending = ending ? ending : ""};
    g_hash_table_insert(families, key, found);
    return found;
}

/* Dumps go before all else, and numbered files before single ones. Then the bulkiest family tells
 * which ending the trace has. A single file that outweighs it is no mere summary, and stays. */
static int precedence(const family *self)
{
    return self->is_dump ? 2 : self->count > 1;
}

static void keep_traces(GPtrArray *files)
{
    g_autoptr(GHashTable) families = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    const family *best = NULL;
    for (guint i = 0; i < files->len; i++) {
        family *own = family_of(families, files->pdata[i]);
        GStatBuf status = {0};
        g_stat(files->pdata[i], &status);
        own->count++;
        own->bytes += status.st_size;
        if (!best || precedence(own) > precedence(best) ||
            (precedence(own) == precedence(best) && own->bytes > best->bytes))
            best = own;
    }
    for (guint i = files->len; best && i-- > 0;) {
        const family *own = family_of(families, files->pdata[i]);
        if ((precedence(own) < precedence(best) && (best->is_dump || own->bytes <= best->bytes)) ||
            !(own->is_dump || g_str_equal(own->ending, best->ending)))
            g_ptr_array_remove_index(files, i);
    }
}

static GString *append_escaped(GString *pattern, const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        if (strchr("*?[]{},\\", text[i]))
            g_string_append_c(pattern, '\\');
        g_string_append_c(pattern, text[i]);
    }
    return pattern;
}

static int compare_names(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

static GPtrArray *expand(const char *pattern)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    glob_t matches = {0};
    glob(pattern, GLOB_BRACE | GLOB_NOSORT, NULL, &matches);
    for (size_t i = 0; i < matches.gl_pathc; i++)
        if (g_file_test(matches.gl_pathv[i], G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(files, g_strdup(matches.gl_pathv[i]));
    globfree(&matches);
    g_ptr_array_sort(files, compare_names);
    return files;
}

char **series_files(const char *name)
{
    g_autoptr(GString) pattern = g_string_new(NULL);
    if (g_file_test(name, G_FILE_TEST_IS_DIR))
        g_string_append(append_escaped(pattern, name, strlen(name)),
                        g_str_has_suffix(name, "/") ? "*" : "/*");
    else if (!g_file_test(name, G_FILE_TEST_EXISTS))
        g_string_replace(g_string_assign(pattern, name), "%", "*", 0); /* as LAMMPS writes a rank */
    GPtrArray *files = expand(pattern->str);
    keep_traces(files);
    if (files->len == 0)
        g_ptr_array_add(files, g_strdup(name));
    g_ptr_array_add(files, NULL);
    return (char **)g_ptr_array_free(files, FALSE);
}

/* As "dump.{100,200}.gz". */
static char *list_in_braces(const char *const *files)
{
    const size_t size = strlen(files[0]);
    size_t start = size;
    size_t end = size;
    size_t shortest = size;
    for (const char *const *file = files; *file; file++) {
        const size_t own = strlen(*file);
        shortest = MIN(shortest, own);
        while (strncmp(*file, files[0], start) != 0)
            start--;
        while (end > own || !g_str_equal(*file + own - end, files[0] + size - end))
            end--;
    }
    while (start > 0 && g_ascii_isalnum(files[0][start - 1]))
        start--;
    end = MIN(end, shortest - start);
    while (end > 0 && g_ascii_isalnum(files[0][size - end]))
        end--;
    GString *pattern = append_escaped(g_string_new(NULL), files[0], start);
    for (const char *const *file = files; *file; file++)
        append_escaped(g_string_append_c(pattern, file == files ? '{' : ','), *file + start,
                       strlen(*file) - start - end);
    append_escaped(g_string_append_c(pattern, '}'), files[0] + size - end, end);
    return g_string_free(pattern, FALSE);
}

char *filenames_pattern(const char *const *files)
{
    g_autoptr(GString) first = append_escaped(g_string_new(NULL), files[0], strlen(files[0]));
    g_autofree char *pattern = filename_masked(first->str, filenames_numbering(files).varying, "*");
    g_auto(GStrv) matches = series_files(pattern);
    return g_strv_equal((const char *const *)matches, files) ? g_steal_pointer(&pattern)
                                                             : list_in_braces(files);
}
