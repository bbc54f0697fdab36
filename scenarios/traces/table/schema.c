#include "scenarios/traces/table/schema.h"

#include <math.h>

#include "partitioners/core/status.h"
#include "scenarios/traces/ids.h"

schema schema_blank(char separator)
{
    schema self = {.separator = separator, .point = '.'};
    for (int r = 0; r < ROLE_COUNT; r++)
        self.column[r] = CROWDCUT_NONE;
    return self;
}

const char *role_name(role of)
{
    static const char *const names[ROLE_COUNT] = {"frame",   "step",     "time", "id",     "x",
                                                  "y",       "position", "z",    "weight", "rank",
                                                  "endtime", "endx",     "endy"};
    return names[of];
}

role schema_stamp(const schema *self)
{
    if (schema_has(self, ROLE_FRAME))
        return ROLE_FRAME;
    return schema_has(self, ROLE_STEP) ? ROLE_STEP : ROLE_TIME;
}

bool line_is_comment(span line)
{
    static const char *const errors[] = {"#N/A",  "#DIV/0!", "#VALUE!", "#REF!",
                                         "#NUM!", "#NAME?",  "#NULL!"};
    if (line.size == 0 || (line.at[0] != '#' && line.at[0] != '*'))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(errors); i++)
        if (span_starts_with(line, errors[i]))
            return false;
    return true;
}

void parser_clear(parser *self)
{
    cells_clear(&self->cells);
}

static inline span cell_of(const parser *self, role of)
{
    return self->cells.at[self->schema.column[of]];
}

static crowdcut_status fail_number(const parser *self, role of, int64_t line, crowdcut_error *err)
{
    return fail_at_line(err, line,
                        "%s is '%.*s' (column %d), which is not a number; write numbers like "
                        "-1234%c5%s",
                        role_name(of), SPAN_SHOWN(cell_of(self, of)), self->schema.column[of] + 1,
                        self->schema.point,
                        of >= ROLE_X && of <= ROLE_POSITION ? ", and a missing position as nan"
                                                            : "");
}

static inline crowdcut_status read_number(const parser *self, role of, int64_t line, double *value,
                                          crowdcut_error *err)
{
    const span text = cell_of(self, of);
    if (span_number(text, self->schema.point, value))
        return CROWDCUT_OK;
    *value = NAN;
    const bool optional = of == ROLE_X || of == ROLE_Y || of == ROLE_RANK;
    if ((optional && span_is_missing(text)) ||
        (of == ROLE_TIME && span_seconds(text, self->schema.point, value)))
        return CROWDCUT_OK;
    return fail_number(self, of, line, err);
}

/* As Python prints them: (1.5, 2), [1.5 2.] or (np.float64(1.5), np.float64(2)). */
static crowdcut_status read_position(const parser *self, row *out, crowdcut_error *err)
{
    const span text = cell_of(self, ROLE_POSITION);
    out->x = out->y = NAN;
    if (span_is_missing(text))
        return CROWDCUT_OK;
    g_autofree char *copy = g_strndup(text.at, text.size);
    double values[3] = {0};
    size_t count = 0;
    for (char *rest = copy, *word; (word = strsep(&rest, "()[]{}, "));) {
        if (!*word || g_str_has_prefix(word, "np.") || g_str_equal(word, "array"))
            continue;
        if (count == 3 || !(span_number(span_of(word), '.', &values[count]) ||
                            (span_is_missing(span_of(word)) && isnan(values[count] = NAN))))
            return fail_number(self, ROLE_POSITION, out->line, err);
        count++;
    }
    out->x = values[0];
    out->y = values[1];
    return count >= 2 ? CROWDCUT_OK : fail_number(self, ROLE_POSITION, out->line, err);
}

/* Points the schema at the columns of the kind that this row holds. */
static const kind_columns *choose_kind(parser *self)
{
    schema *table = &self->schema;
    const kind_columns *kind = table->kinds;
    while (kind + 1 < table->kinds + table->kind_count && self->cells.at[kind->id].size == 0)
        kind++;
    table->column[ROLE_ID] = kind->id;
    table->column[ROLE_X] = kind->x;
    table->column[ROLE_Y] = kind->y;
    return kind;
}

static crowdcut_status read_id(const parser *self, const kind_columns *kind, row *out,
                               crowdcut_error *err)
{
    span text = cell_of(self, ROLE_ID);
    /* Undoes the apostrophe that keeps a spreadsheet from running an id as a formula. */
    if (text.size > 1 && text.at[0] == '\'' && strchr("=+-@", text.at[1]))
        text = (span){text.at + 1, text.size - 1};
    if (kind && text.size > 0 && !isnan(out->x)) {
        out->id = kinds_id(self->labels, kind->kind, text);
        return CROWDCUT_OK;
    }
    out->id = span_id(text, self->schema.point);
    if (out->id < FIRST_TEXT_ID || isnan(out->x))
        return CROWDCUT_OK;
    if (text.size == 0)
        return fail_at_line(err, out->line, "the id (column %d) is empty; give every row one",
                            self->schema.column[ROLE_ID] + 1);
    if (self->labels && !g_hash_table_contains(self->labels, ID_KEY(out->id)))
        g_hash_table_insert(self->labels, ID_KEY(out->id), g_strndup(text.at, text.size));
    return CROWDCUT_OK;
}

/* Leaves *value alone where a rank is missing. */
static crowdcut_status read_whole(const parser *self, role of, double min, double max, int64_t line,
                                  double *value, crowdcut_error *err)
{
    double read = NAN;
    const bool is_number = read_number(self, of, line, &read, err) == CROWDCUT_OK;
    if (is_number && isnan(read))
        return CROWDCUT_OK;
    if (!(read >= min && read <= max && read == floor(read)))
        return fail_at_line(err, line,
                            "%s is '%.*s'; give a whole number from %.0f to %.0f, or leave the "
                            "column out with --columns %s=",
                            role_name(of), SPAN_SHOWN(cell_of(self, of)), min, max, role_name(of));
    *value = read;
    return CROWDCUT_OK;
}

static crowdcut_status read_extras(parser *self, const kind_columns *kind, row *out,
                                   crowdcut_error *err)
{
    const schema *table = &self->schema;
    double weight = kind ? kind->weight : 1;
    double rank = CROWDCUT_NONE;
    if (schema_has(table, ROLE_WEIGHT) &&
        (read_number(self, ROLE_WEIGHT, out->line, &weight, err) != CROWDCUT_OK ||
         weight < WEIGHT_MIN || weight > WEIGHT_MAX))
        return fail_at_line(err, out->line,
                            "weight is '%.*s'; give a number from %g to %g, or leave the column "
                            "out with --columns weight=",
                            SPAN_SHOWN(cell_of(self, ROLE_WEIGHT)), WEIGHT_MIN, WEIGHT_MAX);
    if (schema_has(table, ROLE_RANK))
        TRY(read_whole(self, ROLE_RANK, 0, INT_MAX, out->line, &rank, err));
    out->weight = (float)weight;
    out->rank = (int)rank;
    if (schema_has(table, ROLE_Z))
        TRY(read_number(self, ROLE_Z, out->line, &self->z, err));
    if (!schema_has(table, ROLE_END_TIME))
        return CROWDCUT_OK;
    TRY(read_number(self, ROLE_END_TIME, out->line, &self->end_time, err));
    TRY(read_number(self, ROLE_END_X, out->line, &self->end_x, err));
    return read_number(self, ROLE_END_Y, out->line, &self->end_y, err);
}

uint64_t schema_header_id(span line)
{
    const size_t mark = span_starts_with(line, "\xef\xbb\xbf") ? 3 : 0;
    return span_id(span_trim((span){line.at + mark, line.size - mark}), '.');
}

crowdcut_status parser_read(parser *self, span line, int64_t number, row *out, bool *is_row,
                            crowdcut_error *err)
{
    const schema *table = &self->schema;
    const cells *split = &self->cells;
    const bool closed = cells_split(&self->cells, line, table->separator);
    const bool fits = split->count >= table->width && split->filled <= table->width;
    /* In CSV, #12 may be an id. */
    const bool may_be_id = fits && table->separator != ' ' && table->column[ROLE_ID] == 0;
    *is_row = (split->filled > 0 || !closed) &&
              (!line_is_comment(span_trim(line)) || (may_be_id && cells_count_numbers(split) >= 2));
    if (!*is_row)
        return CROWDCUT_OK;

    *out = (row){.stamp = NAN, .line = number};
    const role stamp = schema_stamp(table);
    if (schema_has(table, stamp) && (fits || table->column[stamp] + 1 < split->count) &&
        read_number(self, stamp, number, &out->stamp, err) != CROWDCUT_OK) {
        *is_row = !table->header_id || schema_header_id(line) != table->header_id;
        return *is_row ? CROWDCUT_ERR_INPUT : CROWDCUT_OK;
    }
    if (!closed)
        return fail_at_line(
            err, number,
            "a quote is out of place or not closed in '%.*s'; a cell cannot span lines",
            SPAN_SHOWN(line));
    if (!fits)
        return fail_at_line(err, number,
                            "'%.*s' has %d cells, where the table has %d; check for a missing "
                            "value, or a separator within one",
                            SPAN_SHOWN(span_trim(line)), split->count, table->width);
    const kind_columns *kind = table->kind_count > 0 ? choose_kind(self) : NULL;
    if (schema_has(table, ROLE_X)) {
        TRY(read_number(self, ROLE_X, number, &out->x, err));
        TRY(read_number(self, ROLE_Y, number, &out->y, err));
    } else if (schema_has(table, ROLE_POSITION))
        TRY(read_position(self, out, err));
    TRY(read_id(self, kind, out, err));
    return isnan(out->x) || isnan(out->y) ? CROWDCUT_OK : read_extras(self, kind, out, err);
}
