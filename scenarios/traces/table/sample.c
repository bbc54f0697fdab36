#include "scenarios/traces/table/sample.h"

#include <math.h>

#include "scenarios/traces/ids.h"
#include "scenarios/traces/table/lists.h"
#include "scenarios/traces/table/preamble.h"
#include "scenarios/traces/text/brackets.h"

enum { POINT_LINES = 5000, STAMP_ROWS = 20000, TRACK_ROWS = 200000, MAX_FAULTS = 100 };

/* So many rows do not have the same number of decimals by chance. */
enum { FIXED_FORMAT_ROWS = 50 };

/* Whether 1,234 could be a whole number. */
static bool may_group_thousands(span text)
{
    const size_t sign = text.at[0] == '-';
    return text.size >= sign + 5 && text.size <= sign + 7 && text.at[sign] != '0' &&
           text.at[text.size - 4] == ',';
}

span sample_first_row(const input *rows)
{
    span lines = input_peek_lines(rows);
    span line = span_of("");
    while (lines.size > 0 && preamble_count_numbers(line, &(char){0}) == 0)
        line = span_take_line(&lines);
    return line;
}

bool sample_take_cells(span *lines, const schema *table, cells *out)
{
    while (lines->size > 0) {
        const span line = span_take_line(lines);
        if (!line_is_comment(line) && schema_split(table, line, out) && out->filled > 0 &&
            out->count >= table->width)
            return true;
    }
    return false;
}

bool sample_counts_columns(span line, char separator)
{
    g_auto(cells) split = {0};
    cells_split(&split, line, separator);
    const int first = split.count > 0 && split.at[0].size == 0; /* after an index */
    /* Without a decimal point, 2.0 is not taken for 2. */
    for (int c = first; c < MIN(split.filled, CELLS_MAX); c++)
        if (span_id(split.at[c], '\0') != (uint64_t)(c - first))
            return false;
    return true;
}

bool sample_has_decimals(span lines)
{
    int rows = 0;
    while (rows < FIXED_FORMAT_ROWS && lines.size > 0) {
        const span line = span_trim(span_take_line(&lines));
        if (line.size > 0 && memchr(line.at, '.', line.size) == memrchr(line.at, '.', line.size))
            return false;
        rows += line.size > 0;
    }
    return rows > 0;
}

void sample_find_point(const input *rows, schema *table)
{
    static const role decimal_roles[] = {ROLE_X, ROLE_Y, ROLE_Z, ROLE_TIME, ROLE_WEIGHT};
    int points = 0;
    int commas = 0;
    int doubtful = 0;
    int whole_positions = 0;
    g_auto(cells) split = {0};
    span lines = input_peek_lines(rows);
    for (int n = 0; n < POINT_LINES && sample_take_cells(&lines, table, &split); n++) {
        for (size_t i = 0; i < G_N_ELEMENTS(decimal_roles); i++) {
            if (!schema_has(table, decimal_roles[i]) ||
                table->column[decimal_roles[i]] >= table->width)
                continue;
            const span text = split.at[table->column[decimal_roles[i]]];
            const bool with_point = span_typeset_number(text, '.', &(double){0});
            const bool with_comma = span_typeset_number(text, ',', &(double){0});
            points += with_point && !with_comma;
            commas += with_comma && !with_point;
            doubtful += with_comma && !with_point && may_group_thousands(text);
            whole_positions += with_point && with_comma && i < 2;
        }
    }
    table->point = commas > points && (commas > doubtful || whole_positions == 0) ? ',' : '.';
}

void sample_find_decimals(const input *rows, schema *table)
{
    g_auto(cells) split = {0};
    int decimals = 0;
    int agreeing = 0;
    bool zero_kept = false; /* as 1.50 is by %.2f, but not by a shortest spelling */
    for (span lines = input_peek_lines(rows);
         agreeing < POINT_LINES && sample_take_cells(&lines, table, &split) && lines.size > 0;) {
        const span last = split.at[MIN(table->width, CELLS_MAX) - 1];
        const int found = span_decimals(last, table->point);
        if (found == 0 || (agreeing++ > 0 && found != decimals))
            return;
        decimals = found;
        zero_kept |= last.at[last.size - 1] == '0';
    }
    table->last_decimals = agreeing >= FIXED_FORMAT_ROWS && zero_kept ? decimals : 0;
}

static bool is_bracketed_points(span cell)
{
    span inside = cell;
    if (!brackets_open(&inside))
        return false;
    items list = items_of(inside);
    return point_parse(cell, (double[3]){0}) ||
           (items_take(&list, &inside) && point_parse(inside, (double[3]){0}));
}

void sample_find_position(reading *from, schema *table)
{
    span lines = input_peek_lines(&from->input);
    g_auto(cells) split = {0};
    int pairs = 0;
    int column = CROWDCUT_NONE;
    for (int n = 0; n < POINT_LINES && pairs == 0 && sample_take_cells(&lines, table, &split); n++)
        for (int c = 0; c < MIN(table->width, CELLS_MAX); c++)
            if (c != table->column[ROLE_ID] && is_bracketed_points(split.at[c])) {
                pairs++;
                column = c;
            }
    if (pairs != 1)
        return;
    table->column[ROLE_POSITION] = column;
    reading_note(from,
                 "column %d is taken as the position, being the only one with pairs; --columns "
                 "position=NAME sets it",
                 column + 1);
}

bool sample_has_lists(const input *rows, const schema *table)
{
    span lines = input_peek_lines(rows);
    g_auto(cells) split = {0};
    for (int n = 0; n < FIXED_FORMAT_ROWS && sample_take_cells(&lines, table, &split); n++)
        if (lists_are_in(table, &split))
            return true;
    return table->tuple_width > 0;
}

bool sample_has_row_names(const input *rows, const schema *table)
{
    schema wider = *table;
    wider.width++;
    g_autoptr(GHashTable) names = id_table_new(NULL);
    g_auto(cells) split = {0};
    span lines = input_peek_lines(rows);
    while (lines.size > 0 && g_hash_table_size(names) < POINT_LINES) {
        const span line = span_take_line(&lines);
        schema_split(table, line, &split);
        if (split.filled == 0 || line_is_comment(line))
            continue;
        /* A first column of decimals is a time, and the header lacks a name at its end. */
        if (split.count != wider.width || span_decimals(split.at[0], '.') > 0 ||
            !g_hash_table_add(names, ID_KEY(span_id(split.at[0], '.'))))
            return lines.size == 0 && g_hash_table_size(names) > FIXED_FORMAT_ROWS;
        if (split.filled < wider.width && g_hash_table_size(names) == 1)
            return false; /* the rows merely end in a separator */
    }
    return g_hash_table_size(names) > 1;
}

GArray *sample_rows(const input *rows, const schema *table, guint most)
{
    GArray *sample = rows_new();
    g_auto(parser) by = {.schema = *table};
    int faults = 0;
    for (span lines = input_peek_lines(rows);
         lines.size > 0 && sample->len < most && faults < MAX_FAULTS;) {
        guint kept = sample->len;
        row plain[64];
        g_array_append_vals(
            sample, plain,
            (guint)parser_take_plain(&by, &lines, 0, plain, MIN(most - kept, G_N_ELEMENTS(plain))));
        if (sample->len > kept)
            continue;
        faults += lists_read(&by, span_take_line(&lines), 0, sample, NULL) != CROWDCUT_OK;
        for (guint i = kept; i < sample->len; i++)
            if (!isnan(rows_of(sample)[i].x))
                rows_of(sample)[kept++] = rows_of(sample)[i];
        g_array_set_size(sample, kept);
    }
    return sample;
}

void sample_find_z(reading *from, schema *table)
{
    if (table->kind_count > 0)
        return;
    g_autoptr(GArray) with = sample_rows(&from->input, table, POINT_LINES);
    bool varies = false;
    for (guint i = 0; i < with->len; i++)
        varies |= rows_of(with)[i].z != rows_of(with)->z;
    if (schema_has(table, ROLE_Z) && !varies) {
        /* A flat table may leave z empty, or have words under that name. */
        schema flat = *table;
        flat.column[ROLE_Z] = CROWDCUT_NONE;
        g_autoptr(GArray) without = sample_rows(&from->input, &flat, POINT_LINES);
        const guint count = without->len;
        if (count != with->len ||
            (count > 0 && rows_of(without)[count - 1].x != rows_of(with)[count - 1].x))
            *table = flat;
    }
    /* A point's third coordinate may stay 0 for longer than the sample. */
    from->has_z |= schema_has(table, ROLE_Z) || !schema_has(table, ROLE_X);
}

/* The time that passes per frame or step; NAN unless each has its own time, and they ascend. */
static double time_per_count(const input *rows, const schema *counted, const schema *timed)
{
    g_autoptr(GArray) counts = sample_rows(rows, counted, STAMP_ROWS);
    g_autoptr(GArray) times = sample_rows(rows, timed, STAMP_ROWS);
    if (counts->len == 0 || counts->len != times->len)
        return NAN;
    row *pair = rows_of(counts);
    for (guint i = 0; i < counts->len; i++)
        pair[i].x = rows_of(times)[i].stamp;
    rows_sort(counts, BY_STAMP);
    for (guint i = 1; i < counts->len; i++)
        if (pair[i].stamp == pair[i - 1].stamp ? pair[i].x != pair[i - 1].x
                                               : pair[i].x <= pair[i - 1].x)
            return NAN;
    const row *last = &pair[counts->len - 1];
    return last->stamp > pair->stamp ? (last->x - pair->x) / (last->stamp - pair->stamp) : 0;
}

void sample_choose_stamp(reading *from, schema *table)
{
    const role stamp = schema_stamp(table);
    if (stamp != ROLE_TIME && schema_has(table, ROLE_TIME)) {
        schema timed = *table;
        timed.column[ROLE_FRAME] = timed.column[ROLE_STEP] = CROWDCUT_NONE;
        const double pace = time_per_count(&from->input, table, &timed);
        if (stamp == ROLE_FRAME && !isnan(pace))
            *table = timed;
        else {
            from->stamps_per_second = pace > 0 ? from->stamps_per_second / pace : NAN;
            from->clock_assumed &= pace > 0;
            if (isnan(pace))
                reading_note(from,
                             "the time column is not used, since it does not go with the %s column",
                             role_name(stamp));
        }
    }
    static const stamp_kind kinds[] = {
        [ROLE_FRAME] = STAMP_FRAME, [ROLE_STEP] = STAMP_STEP, [ROLE_TIME] = STAMP_TIME};
    from->stamps = kinds[schema_stamp(table)];
    if (!schema_has(table, schema_stamp(table)))
        from->stamps = isnan(table->stamp) ? STAMP_FRAME : STAMP_STEP;
}

/* Sorts the rows, whose stamps hold the values. NAN if there are fewer than two. */
static double median_of(GArray *values)
{
    rows_sort(values, BY_STAMP);
    return values->len >= 2 ? rows_of(values)[values->len / 2].stamp : NAN;
}

static void add_length(GArray *values, double dx, double dy)
{
    g_array_append_vals(values, &(row){.stamp = hypot(dx, dy)}, 1);
}

tracks sample_tracks(const input *rows, const schema *table, guint most)
{
    g_autoptr(GArray) sample = sample_rows(rows, table, most);
    g_autoptr(GArray) steps = rows_new();
    g_autoptr(GArray) swerves = rows_new();
    rows_sort(sample, BY_STAMP);
    rows_sort(sample, BY_ID);
    const row *at = rows_of(sample);
    bool x_changes = false;
    int skips = 0;
    int successive = 0;
    for (guint i = 1; i < sample->len; i++) {
        if (at[i].id >= FIRST_TEXT_ID || at[i].stamp != floor(at[i].stamp))
            return (tracks){NAN, NAN, false};
        skips += at[i].id > at[i - 1].id + 1;
        successive += at[i].id == at[i - 1].id + 1;
        if (at[i].id != at[i - 1].id)
            continue;
        x_changes |= at[i].x != at[i - 1].x;
        add_length(steps, at[i].x - at[i - 1].x, at[i].y - at[i - 1].y);
        if (i > 1 && at[i].id == at[i - 2].id)
            add_length(swerves, at[i].x - 2 * at[i - 1].x + at[i - 2].x,
                       at[i].y - 2 * at[i - 1].y + at[i - 2].y);
    }
    return (tracks){x_changes ? median_of(steps) : NAN,
                    swerves->len >= FIXED_FORMAT_ROWS ? median_of(swerves) : NAN,
                    skips > 1 && skips > 10 * successive};
}

bool sample_is_shuffled(const input *rows, const schema *table)
{
    g_autoptr(GArray) sample = sample_rows(rows, table, TRACK_ROWS);
    g_autoptr(GArray) distances = rows_new();
    const row *at = rows_of(sample);
    for (guint i = 1; i < sample->len; i++)
        if (at[i].stamp == at[i - 1].stamp)
            add_length(distances, at[i].x - at[i - 1].x, at[i].y - at[i - 1].y);
    return 2 * sample_tracks(rows, table, TRACK_ROWS).step > median_of(distances);
}
