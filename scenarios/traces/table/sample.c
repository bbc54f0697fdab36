#include "scenarios/traces/table/sample.h"

#include <math.h>

#include "scenarios/traces/table/preamble.h"

enum { POINT_LINES = 5000, STAMP_ROWS = 20000, ORDER_ROWS = 200000, MAX_FAULTS = 100 };

/* So many rows do not have the same number of decimals by chance. */
enum { FIXED_FORMAT_ROWS = 50 };

/* How much shorter one order must make the tracks' steps than the other. */
static const double CLEAR_RATIO = 3;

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
    static const role decimal_roles[] = {ROLE_X, ROLE_Y, ROLE_TIME};
    int points = 0;
    int commas = 0;
    int doubtful = 0;
    int whole_positions = 0;
    g_auto(cells) split = {0};
    span lines = input_peek_lines(rows);
    for (int n = 0; n < POINT_LINES && lines.size > 0; n++) {
        const span line = span_take_line(&lines);
        if (line_is_comment(line) || !cells_split(&split, line, table->separator))
            continue;
        for (size_t i = 0; i < G_N_ELEMENTS(decimal_roles) && split.count >= table->width; i++) {
            if (!schema_has(table, decimal_roles[i]))
                continue;
            const span text = split.at[table->column[decimal_roles[i]]];
            const bool with_point = span_number(text, '.', &(double){0});
            const bool with_comma = span_number(text, ',', &(double){0});
            points += with_point && !with_comma;
            commas += with_comma && !with_point;
            doubtful += with_comma && !with_point && may_group_thousands(text);
            whole_positions += with_point && with_comma && decimal_roles[i] != ROLE_TIME;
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
    for (span lines = input_peek_lines(rows); lines.size > 0 && agreeing < POINT_LINES;) {
        const span line = span_take_line(&lines);
        if (lines.size == 0 || line_is_comment(line) ||
            !cells_split(&split, line, table->separator) || split.count < table->width)
            continue;
        const span last = split.at[MIN(table->width, CELLS_MAX) - 1];
        const int found = span_decimals(last, table->point);
        if (found == 0 || (agreeing++ > 0 && found != decimals))
            return;
        decimals = found;
        zero_kept |= last.at[last.size - 1] == '0';
    }
    table->last_decimals = agreeing >= FIXED_FORMAT_ROWS && zero_kept ? decimals : 0;
}

void sample_find_position(reading *from, schema *table)
{
    span rows = input_peek_lines(&from->input);
    g_auto(cells) split = {0};
    int pairs = 0;
    int column = CROWDCUT_NONE;
    for (int n = 0; n < POINT_LINES && rows.size > 0 && pairs == 0; n++) {
        cells_split(&split, span_take_line(&rows), table->separator);
        for (int c = 0; c < MIN(split.count, table->width); c++)
            if (span_starts_with(split.at[c], "(") || span_starts_with(split.at[c], "[")) {
                pairs++;
                column = c;
            }
    }
    if (pairs != 1)
        return;
    table->column[ROLE_POSITION] = column;
    reading_note(from,
                 "column %d is taken as the position, being the only one with pairs; --columns "
                 "position=NAME sets it",
                 column + 1);
}

/* The first rows with a position. Faulty lines are reported when all rows are read. */
static GArray *sample_rows(const input *rows, const schema *table, guint most)
{
    GArray *sample = rows_new();
    g_auto(parser) lines_parser = {.schema = *table};
    bool is_row = false;
    row next;
    int faults = 0;
    for (span lines = input_peek_lines(rows);
         lines.size > 0 && sample->len < most && faults < MAX_FAULTS;) {
        const crowdcut_status status =
            parser_read(&lines_parser, span_take_line(&lines), 0, &next, &is_row, NULL);
        faults += status != CROWDCUT_OK;
        if (status == CROWDCUT_OK && is_row && !isnan(next.x + next.y))
            g_array_append_val(sample, next);
    }
    return sample;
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
}

typedef struct tracks {
    double step;   /* the median length; NAN if there are too few, or x never changes */
    bool ids_skip; /* no two of several ids are successive, as with video frames */
} tracks;

static tracks follow_tracks(const input *rows, const schema *table)
{
    g_autoptr(GArray) sample = sample_rows(rows, table, ORDER_ROWS);
    g_autoptr(GArray) steps = rows_new();
    rows_sort(sample, BY_STAMP);
    rows_sort(sample, BY_ID);
    const row *at = rows_of(sample);
    bool x_changes = false;
    int skips = 0;
    int successive = 0;
    for (guint i = 1; i < sample->len; i++) {
        if (at[i].id >= FIRST_TEXT_ID || at[i].stamp != floor(at[i].stamp))
            return (tracks){NAN, false};
        skips += at[i].id > at[i - 1].id + 1;
        successive += at[i].id == at[i - 1].id + 1;
        if (at[i].id != at[i - 1].id)
            continue;
        x_changes |= at[i].x != at[i - 1].x;
        const row step = {.stamp = hypot(at[i].x - at[i - 1].x, at[i].y - at[i - 1].y)};
        g_array_append_val(steps, step);
    }
    rows_sort(steps, BY_STAMP);
    return (tracks){steps->len >= 2 && x_changes ? rows_of(steps)[steps->len / 2].stamp : NAN,
                    skips > 1 && successive == 0};
}

/* A fast, close formation is smoother across its agents than along them, so the ids must agree. */
static bool clearly_better(tracks these, tracks others)
{
    return CLEAR_RATIO * these.step < others.step && (!these.ids_skip || others.ids_skip);
}

static schema with_columns(const input *rows, schema table, int frame, int id, int x, int y)
{
    table.column[ROLE_FRAME] = frame;
    table.column[ROLE_ID] = id;
    table.column[ROLE_X] = x;
    table.column[ROLE_Y] = y;
    sample_find_point(rows, &table);
    return table;
}

/* Its fourth and seventh columns are z and its speed, which are 0. */
static bool looks_like_obsmat(const input *rows, const schema *shape)
{
    if (shape->width != 8)
        return false;
    const schema heights = with_columns(rows, *shape, 0, 1, 3, 6);
    g_autoptr(GArray) sample = sample_rows(rows, &heights, ORDER_ROWS);
    guint flat = 0;
    for (guint i = 0; i < sample->len; i++)
        flat += rows_of(sample)[i].x == 0 && rows_of(sample)[i].y == 0;
    return flat == sample->len;
}

/* With frame and id swapped, a track would hop from one agent to the next. */
static const char *format_from_data(const input *rows, const schema *shape)
{
    const bool obsmat = looks_like_obsmat(rows, shape);
    if (!obsmat && shape->width != 4 && shape->width != 5)
        return NULL;
    const schema frame_first = with_columns(rows, *shape, 0, 1, 2, obsmat ? 4 : 3);
    const schema id_first = with_columns(rows, *shape, 1, 0, 2, obsmat ? 4 : 3);
    const tracks by_frame = follow_tracks(rows, &frame_first);
    const tracks by_id = follow_tracks(rows, &id_first);
    if (clearly_better(by_frame, by_id) && shape->width != 5)
        return obsmat ? "obsmat" : "eth";
    return clearly_better(by_id, by_frame) && !obsmat ? "petrack" : NULL;
}

crowdcut_status sample_find_order(reading *from, const schema *shape, const char **columns,
                                  crowdcut_error *err)
{
    static const struct {
        const char *format, *columns;
    } orders[] = {
        {"eth", "frame,id,x,y"}, {"obsmat", "frame,id,x,_,y"}, {"petrack", "id,frame,x,y"}};
    const bool asked = !g_str_equal(from->format, "csv");
    const char *format = asked ? from->format : format_from_data(&from->input, shape);
    for (size_t i = 0; format && i < G_N_ELEMENTS(orders); i++)
        if (g_str_equal(format, orders[i].format)) {
            from->format = format;
            *columns = orders[i].columns;
            if (!asked)
                reading_note(from,
                             "the columns are taken as %s, the order that gives smooth "
                             "tracks; --columns sets it",
                             *columns);
            return CROWDCUT_OK;
        }
    const span first = span_trim(sample_first_row(&from->input));
    return fail_at_line(
        err, from->input.line + 1,
        "the %d columns of '%.*s' have no names, and the data does not settle their "
        "order; give it with --columns, as frame,id,x,y or id,frame,x,y, with _ for one to skip",
        shape->width, SPAN_SHOWN(first));
}
