#include "reports/regression/baseline.h"

#include <csv.h>
#include <limits.h>
#include <math.h>

#include "partitioners/core/number.h"
#include "partitioners/core/status.h"

typedef struct reader {
    baseline *into;
    const char *path;
    GPtrArray *cells;    /* of the row in hand */
    GHashTable *columns; /* a title to its position, from 1; empty until the header is found */
    size_t row;
    crowdcut_status status;
    crowdcut_error *err;
} reader;

/* NULL if there is no such column. */
static char *cell_under(const reader *self, const char *title)
{
    const guint position = GPOINTER_TO_UINT(g_hash_table_lookup(self->columns, title));
    return position ? self->cells->pdata[position - 1] : NULL;
}

static crowdcut_status read_text(const reader *self, const char *title, const char **text)
{
    const char *cell = cell_under(self, title);
    if (!cell)
        return crowdcut_fail(self->err, CROWDCUT_ERR_INPUT, "there is no column '%s'", title);
    const bool guarded = cell[0] == '\'' && cell[1] && strchr("=+-@\t\r", cell[1]);
    *text = g_string_chunk_insert_const(self->into->strings, cell + guarded);
    return CROWDCUT_OK;
}

static crowdcut_status read_number(const reader *self, const char *title, double min, double max,
                                   bool whole, double *value)
{
    const char *text = "";
    TRY(read_text(self, title, &text));
    g_autofree char *with_point = g_strdelimit(g_strdup(text), ",", '.');
    return number_parse(title, with_point, min, max, whole, value, self->err);
}

static crowdcut_status read_setting(const reader *self, run_result *run)
{
    double ranks = 0;
    double every = 0;
    double seed = 0;
    TRY(read_text(self, "source", &run->source));
    TRY(read_text(self, "partitioner", &run->partitioner));
    TRY(read_text(self, "params", &run->params));
    TRY(read_number(self, "ranks", 1, CROWDCUT_MAX_RANKS, true, &ranks));
    TRY(read_number(self, "every", 1, INT_MAX, true, &every));
    TRY(read_number(self, "seed", 0, 1e16, true, &seed));
    run->ranks = (int)ranks;
    run->every = (int)every;
    run->seed = (uint64_t)seed;
    const char *interval = cell_under(self, "interval");
    if (interval && *interval)
        TRY(read_number(self, "interval", 1, 1e15, false, &run->interval));
    TRY(read_number(self, "sector_size", 1e-15, 1e15, false, &run->sector_size));
    return read_number(self, "view", 0, 1e15, false, &run->view);
}

static crowdcut_status read_outcome(const reader *self, run_result *run)
{
    const char *text = "";
    TRY(read_text(self, "status", &text));
    run->failure = g_ascii_strcasecmp(text, "ok") == 0 ? NULL : text;
    if (run->failure)
        return CROWDCUT_OK;
    for (metric m = 0; m < METRIC_COUNT; m++) {
        const char *title = metric_infos[m].name;
        const char *cell = cell_under(self, title);
        run->value[m] = NAN;
        if (m == METRIC_OVERHEAD || (cell && *cell))
            TRY(read_number(self, title, -1e300, 1e300, false, &run->value[m]));
    }
    TRY(read_text(self, "checksum", &text));
    if (*text != 'x' ||
        !g_ascii_string_to_unsigned(text + 1, 16, 0, G_MAXUINT64, &run->checksum, NULL))
        return crowdcut_fail(self->err, CROWDCUT_ERR_INPUT,
                             "checksum is '%s', not an x and hexadecimal digits", text);
    return CROWDCUT_OK;
}

static crowdcut_status read_run(const reader *self)
{
    if (self->cells->len < g_hash_table_size(self->columns))
        return crowdcut_fail(self->err, CROWDCUT_ERR_INPUT, "it has %u cells, and the header %u",
                             self->cells->len, g_hash_table_size(self->columns));
    run_result run = {0};
    TRY(read_setting(self, &run));
    TRY(read_outcome(self, &run));
    g_array_append_val(self->into->runs, run);
    return CROWDCUT_OK;
}

static void look_for_header(const reader *self)
{
    for (guint c = 0; c < self->cells->len; c++) {
        char *title = g_ascii_strdown(self->cells->pdata[c], -1);
        if (!*title || g_hash_table_contains(self->columns, title)) {
            g_free(title);
            title = g_strdup_printf("column %u", c);
        }
        g_hash_table_insert(self->columns, title, GUINT_TO_POINTER(c + 1));
    }
    if (!g_hash_table_contains(self->columns, "partitioner"))
        g_hash_table_remove_all(self->columns);
}

static bool row_is_empty(const reader *self)
{
    for (guint c = 0; c < self->cells->len; c++)
        if (*(const char *)self->cells->pdata[c])
            return false;
    return true;
}

static void end_cell(void *text, size_t size, void *context)
{
    g_ptr_array_add(((reader *)context)->cells, g_strndup(size ? text : "", size));
}

static void end_row(int terminator, void *context)
{
    (void)terminator;
    reader *self = context;
    g_autofree char *place = g_strdup_printf("%s, row %zu", self->path, ++self->row);
    if (g_hash_table_size(self->columns) == 0)
        look_for_header(self);
    else if (self->status == CROWDCUT_OK && !row_is_empty(self))
        self->status = fail_within(self->err, read_run(self), place);
    g_ptr_array_set_size(self->cells, 0);
}

static void parse(reader *self, const char *text, char separator)
{
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)separator);
    self->row = 0;
    csv_parse(&parser, text, strlen(text), end_cell, end_row, self);
    csv_fini(&parser, end_cell, end_row, self);
    csv_free(&parser);
}

crowdcut_status baseline_load(const char *path, baseline **out, crowdcut_error *err)
{
    *out = g_new(baseline, 1);
    **out = (baseline){g_array_new(FALSE, FALSE, sizeof(run_result)), g_string_chunk_new(4096)};
    g_autofree char *text = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(path, &text, NULL, &error))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "%s", error->message);

    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) columns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    reader self = {*out, path, cells, columns, .err = err};
    const size_t mark = g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0;
    for (const char *separator = ",;\t"; *separator && !g_hash_table_size(columns); separator++)
        parse(&self, text + mark, *separator);
    if (self.status == CROWDCUT_OK && (*out)->runs->len == 0)
        crowdcut_fail(err, self.status = CROWDCUT_ERR_INPUT, "%s lists no runs", path);
    if (self.status != CROWDCUT_OK)
        g_strlcat(err->message, "; restore the file, or record a new baseline with compare",
                  sizeof err->message);
    return self.status;
}

void baseline_destroy(baseline *self)
{
    g_array_unref(self->runs);
    g_string_chunk_free(self->strings);
    g_free(self);
}
