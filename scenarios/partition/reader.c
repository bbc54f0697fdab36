#include "partitioners/core/status.h"
#include "scenarios/partition/file.h"
#include "scenarios/traces/foreign/reading.h"
#include "scenarios/traces/text/cells.h"

enum {
    FRAME,
    RANK,
    SECTOR,
    ID,
    LOW,
    HIGH = LOW + CROWDCUT_MAX_AXES,
    ROLES = HIGH + CROWDCUT_MAX_AXES
};
enum { MOST_TITLE_LINES = 20 };

/* In lower case, and without anything but letters and digits. */
static const char *const TITLES[ROLES] = {"frame|fromframe",
                                          "rank|part|partition|proc|process|owner",
                                          "(sector|edge|road|link|polygon|room)(id|name)?|name",
                                          "id",
                                          "x0|xlo|xmin",
                                          "y0|ylo|ymin",
                                          "z0|zlo|zmin",
                                          "x1|xhi|xmax",
                                          "y1|yhi|ymax",
                                          "z1|zhi|zmax"};

typedef struct reader {
    input input;
    cells cells;
    char separator;
    int column[ROLES]; /* CROWDCUT_NONE where there is none */
    int axes;
} reader;

static void find_columns(reader *self)
{
    for (int role = 0; role < ROLES; role++)
        self->column[role] = CROWDCUT_NONE;
    for (int c = MIN(self->cells.count, CELLS_MAX) - 1; c >= 0; c--) {
        g_autoptr(GString) title = g_string_new(NULL);
        for (size_t i = 0; i < self->cells.at[c].size; i++)
            if (g_ascii_isalnum(self->cells.at[c].at[i]))
                g_string_append_c(title, g_ascii_tolower(self->cells.at[c].at[i]));
        for (int role = 0; role < ROLES; role++) {
            g_autofree char *pattern = g_strconcat("^(", TITLES[role], ")$", NULL);
            if (g_regex_match_simple(pattern, title->str, G_REGEX_RAW, 0))
                self->column[role] = c;
        }
    }
    for (self->axes = 0; self->axes < CROWDCUT_MAX_AXES && self->column[LOW + self->axes] >= 0 &&
                         self->column[HIGH + self->axes] >= 0;)
        self->axes++;
    if (self->column[SECTOR] < 0 && self->column[FRAME] < 0 && self->axes == 0)
        self->column[SECTOR] = self->column[ID];
}

/* With a frame and an id, it is a file of agents. */
static bool is_header(const reader *self)
{
    return self->column[RANK] >= 0 && (self->column[SECTOR] >= 0 || self->axes > 0) &&
           (self->column[FRAME] < 0 || self->column[ID] < 0);
}

static crowdcut_status read_header(reader *self, const char *path, crowdcut_error *err)
{
    TRY(input_open(&self->input, path, err));
    TRY(input_start_text(&self->input, err));
    for (int skipped = 0; skipped < MOST_TITLE_LINES; skipped++) {
        span line;
        TRY(input_take_line(&self->input, &line, err));
        line = line.size ? span_take_line(&line) : span_of("");
        for (const char *separator = ",;\t| "; *separator; separator++) {
            cells_split(&self->cells, line, self->separator = *separator);
            find_columns(self);
            if (is_header(self))
                return CROWDCUT_OK;
        }
    }
    return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                         "it needs the header sector,rank or rank,x0,y0,x1,y1");
}

static void reader_close(reader *self)
{
    input_close(&self->input);
    cells_clear(&self->cells);
    g_free(self);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(reader, reader_close)

crowdcut_level partition_file_level(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return CROWDCUT_LEVEL_AGENTS;
    g_autoptr(reader) self = g_new0(reader, 1);
    if (read_header(self, path, &(crowdcut_error){0}) != CROWDCUT_OK)
        return CROWDCUT_LEVEL_AGENTS;
    return self->column[SECTOR] >= 0 ? CROWDCUT_LEVEL_SECTORS : CROWDCUT_LEVEL_REGIONS;
}

static span cell_for(const reader *self, int role)
{
    const int column = self->column[role];
    return column < self->cells.count ? self->cells.at[column] : span_of("");
}

/* A frame or a rank must be whole, and at most `most`. */
static crowdcut_status read_number(const reader *self, int role, double most, double *value,
                                   crowdcut_error *err)
{
    const span text = cell_for(self, role);
    const bool read =
        span_typeset_number(text, '.', value) || span_typeset_number(text, ',', value);
    const int title_size = (int)strcspn(TITLES[role], "|");
    if (!read)
        return fail_at_line(err, self->input.line, "%.*s is '%.*s', which is no number", title_size,
                            TITLES[role], SPAN_SHOWN(text));
    if (role < LOW && (*value < 0 || *value > most || *value != floor(*value)))
        return fail_at_line(err, self->input.line,
                            "%.*s is '%.*s'; it must be a whole number from 0 to %.0f", title_size,
                            TITLES[role], SPAN_SHOWN(text), most);
    return CROWDCUT_OK;
}

static crowdcut_status read_row(const reader *self, partition *into, crowdcut_error *err)
{
    partition_row row = {.line = self->input.line};
    double frame = 0;
    double rank = 0;
    if (self->column[FRAME] >= 0)
        TRY(read_number(self, FRAME, 1e15, &frame, err));
    TRY(read_number(self, RANK, CROWDCUT_MAX_RANKS - 1, &rank, err));
    row.frame = (int64_t)frame;
    row.rank = (int)rank;
    for (int a = 0; a < self->axes; a++) {
        TRY(read_number(self, LOW + a, 0, &row.box.low[a], err));
        TRY(read_number(self, HIGH + a, 0, &row.box.high[a], err));
        if (row.box.high[a] < row.box.low[a])
            return fail_at_line(err, row.line, "%c1 is below %c0; swap them", 'x' + a, 'x' + a);
    }
    if (self->column[SECTOR] >= 0) {
        const span name = cell_for(self, SECTOR);
        const bool guarded = name.size > 1 && *name.at == '\'' && strchr("=+-@\t\r", name.at[1]);
        row.sector =
            g_string_chunk_insert_len(into->names, name.at + guarded, (gssize)name.size - guarded);
    }
    g_array_append_val(into->rows, row);
    return CROWDCUT_OK;
}

static int by_frame(const void *first, const void *second)
{
    const int64_t a = ((const partition_row *)first)->frame;
    const int64_t b = ((const partition_row *)second)->frame;
    return (a > b) - (a < b);
}

crowdcut_status partition_load(const char *path, partition **out, crowdcut_error *err)
{
    partition *loaded = *out = partition_create();
    g_autoptr(reader) self = g_new0(reader, 1);
    TRY(read_header(self, path, err));
    loaded->axes = self->axes;
    for (;;) {
        span line;
        TRY(input_take_line(&self->input, &line, err));
        if (line.size == 0)
            break;
        if (!cells_split(&self->cells, span_take_line(&line), self->separator))
            return fail_at_line(err, self->input.line, "a quote is not closed");
        if (self->cells.filled > 0)
            TRY(read_row(self, loaded, err));
    }
    g_array_sort(loaded->rows, by_frame);
    if (self->input.cut_short)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "it breaks off; copy it again");
    if (loaded->rows->len == 0 || partition_row_at(loaded, 0)->frame > 0)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "it has no rows for frame 0, from which frames count");
    return CROWDCUT_OK;
}
