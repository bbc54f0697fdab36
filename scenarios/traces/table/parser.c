/* Turns a line into a row, by a schema. */
#include <math.h>

#include "partitioners/core/status.h"
#include "scenarios/traces/ids.h"
#include "scenarios/traces/table/schema.h"
#include "scenarios/traces/text/brackets.h"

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
                        of >= ROLE_X && of <= ROLE_Z ? ", and a missing position as nan" : "");
}

static crowdcut_status read_rare_number(const parser *self, role of, int64_t line, double *value,
                                        crowdcut_error *err)
{
    span text = cell_of(self, of);
    brackets_open(&text);
    if (of == ROLE_TIME && span_seconds(text, self->schema.point, value))
        return CROWDCUT_OK;
    if (span_typeset_number(text, self->schema.point, value))
        return CROWDCUT_OK;
    *value = NAN;
    const bool optional = (of >= ROLE_X && of <= ROLE_Z) || of == ROLE_RANK;
    return optional && span_is_missing(text) ? CROWDCUT_OK : fail_number(self, of, line, err);
}

static inline crowdcut_status read_number(const parser *self, role of, int64_t line, double *value,
                                          crowdcut_error *err)
{
    return span_number(cell_of(self, of), self->schema.point, value)
               ? CROWDCUT_OK
               : read_rare_number(self, of, line, value, err);
}

int point_parse(span text, double coordinates[3])
{
    brackets_open(&text);
    items list = items_of(text);
    int count = 0;
    for (span item; items_take(&list, &item); count++) {
        brackets_open(&item);
        if (count == 3)
            return 0;
        if (span_is_missing(item))
            coordinates[count] = NAN;
        else if (!span_number(item, '.', &coordinates[count]) &&
                 !span_number(item, ',', &coordinates[count]))
            return 0;
    }
    return count >= 2 ? count : 0;
}

static inline crowdcut_status read_position(const parser *self, row *out, crowdcut_error *err)
{
    const schema *table = &self->schema;
    if (schema_has(table, ROLE_X)) {
        TRY(read_number(self, ROLE_X, out->line, &out->x, err));
        TRY(read_number(self, ROLE_Y, out->line, &out->y, err));
    } else if (!schema_has(table, ROLE_POSITION))
        return CROWDCUT_OK;
    else if (!point_parse(cell_of(self, ROLE_POSITION), out->position)) {
        if (!span_is_missing(cell_of(self, ROLE_POSITION)))
            return fail_number(self, ROLE_POSITION, out->line, err);
        out->x = NAN;
    }
    if (schema_has(table, ROLE_Z) && !isnan(out->x + out->y))
        TRY(read_number(self, ROLE_Z, out->line, &out->z, err));
    if (isnan(out->y + out->z))
        out->x = NAN;
    return CROWDCUT_OK;
}

/* Points the schema at the columns that this row fills, and gives its kind. */
static int choose_kind(parser *self)
{
    schema *table = &self->schema;
    const span *cell = self->cells.at;
    const kind_columns *filled = table->kinds;
    while (filled + 1 < table->kinds + table->kind_count && cell[filled->id].size == 0)
        filled++;
    table->column[ROLE_ID] = filled->id;
    table->column[ROLE_X] = filled->x;
    table->column[ROLE_Y] = filled->y;
    table->column[ROLE_Z] = filled->z;
    table->column[ROLE_LANE] = filled->lane;
    table->column[ROLE_EDGE] = filled->edge;
    for (int kind = 0; kind < KINDS && table->tag_column != CROWDCUT_NONE; kind++)
        if (span_starts_with(cell[table->tag_column], KIND_NAMES[kind]))
            return kind;
    if (!table->lanes_tell_kind)
        return filled->kind;
    return cell[filled->lane].size > 0 ? KIND_VEHICLE : MAX(filled->kind, KIND_PERSON);
}

/* The parts with colons between. The caller releases it with g_free. */
static char *join_id(const parser *self, span first)
{
    const schema *table = &self->schema;
    GString *joined = g_string_new(NULL);
    for (int p = 0; p <= table->id_part_count; p++) {
        span part = p == 0 ? first : self->cells.at[table->id_parts[p - 1]];
        if (span_id(part, table->point) < FIRST_TEXT_ID && span_decimals(part, table->point) > 0)
            part.size -= (size_t)span_decimals(part, table->point) + 1; /* 7.0 is 7 */
        g_string_append_len(p ? g_string_append_c(joined, ':') : joined, part.at,
                            (gssize)part.size);
    }
    return g_string_free(joined, FALSE);
}

static crowdcut_status read_id(parser *self, int kind, row *out, crowdcut_error *err)
{
    const schema *table = &self->schema;
    if (!schema_has(table, ROLE_ID)) {
        out->id = (uint64_t)self->place;
        return CROWDCUT_OK;
    }
    span text = cell_of(self, ROLE_ID);
    if (table->id_may_lack && span_is_missing(text)) {
        self->nameless++;
        *out = (row){out->stamp, .x = NAN};
        return CROWDCUT_OK;
    }
    if (text.size == 0)
        return fail_at_line(err, out->line, "the id (column %d) is empty; give every row one",
                            table->column[ROLE_ID] + 1);
    /* Undoes the apostrophe that keeps a spreadsheet from running an id as a formula. */
    if (text.size > 1 && text.at[0] == '\'' && strchr("=+-@", text.at[1]))
        text = (span){text.at + 1, text.size - 1};
    g_autofree char *joined = table->id_part_count > 0 ? join_id(self, text) : NULL;
    text = joined ? span_of(joined) : text;
    if (table->kind_count > 0) {
        out->id = kinds_id(self->labels, kind, text);
        return CROWDCUT_OK;
    }
    out->id = span_id(text, table->point);
    if (out->id >= FIRST_TEXT_ID && self->labels &&
        !g_hash_table_contains(self->labels, ID_KEY(out->id)))
        g_hash_table_insert(self->labels, ID_KEY(out->id), g_strndup(text.at, text.size));
    return CROWDCUT_OK;
}

/* Leaves *value alone where a rank is missing. */
static crowdcut_status read_within(const parser *self, role of, double min, double max,
                                   int64_t line, double *value, crowdcut_error *err)
{
    double read = NAN;
    const bool is_number = read_number(self, of, line, &read, err) == CROWDCUT_OK;
    if (is_number && isnan(read))
        return CROWDCUT_OK;
    if (read >= min && read <= max && (of != ROLE_RANK || read == floor(read))) {
        *value = read;
        return CROWDCUT_OK;
    }
    g_autofree char *option = schema_option_to_drop(&self->schema, of);
    return fail_at_line(err, line,
                        "%s is '%.*s'; give a %snumber from %.10g to %.10g, or leave the column "
                        "out with %s",
                        role_name(of), SPAN_SHOWN(cell_of(self, of)),
                        of == ROLE_RANK ? "whole " : "", min, max, option);
}

static span name_in(const parser *self, role of)
{
    return schema_has(&self->schema, of) && !span_is_missing(cell_of(self, of)) ? cell_of(self, of)
                                                                                : span_of("");
}

static crowdcut_status read_extras(parser *self, int kind, row *out, crowdcut_error *err)
{
    const schema *table = &self->schema;
    double weight = table->kind_count > 0 ? table->kind_weights[kind] : 1;
    double rank = CROWDCUT_NONE;
    if (schema_has(table, ROLE_WEIGHT))
        TRY(read_within(self, ROLE_WEIGHT, WEIGHT_MIN, WEIGHT_MAX, out->line, &weight, err));
    if (schema_has(table, ROLE_RANK))
        TRY(read_within(self, ROLE_RANK, 0, INT_MAX - 1, out->line, &rank, err));
    out->weight = (float)weight;
    out->rank = (int)rank;
    self->z = out->z;
    if (schema_has(table, ROLE_LANE) || schema_has(table, ROLE_EDGE))
        out->road = sumo_road(self->roads, name_in(self, ROLE_LANE), name_in(self, ROLE_EDGE));
    if (!schema_has(table, ROLE_END_TIME))
        return CROWDCUT_OK;
    TRY(read_number(self, ROLE_END_TIME, out->line, &self->end_time, err));
    TRY(read_number(self, ROLE_END_X, out->line, &self->end_x, err));
    return read_number(self, ROLE_END_Y, out->line, &self->end_y, err);
}

static bool repeats_header(const schema *table, span line)
{
    const uint64_t id = span_id(span_trim(line), '.');
    for (int h = 0; h < table->header_rows; h++)
        if (id == table->header_ids[h])
            return true;
    return false;
}

static bool meets(const condition *wanted, span cell, char point)
{
    const span value = span_of(wanted->value);
    double a = 0;
    double b = 0;
    if (value.size == MIN(cell.size, NAME_SIZE - 1) && memcmp(value.at, cell.at, value.size) == 0)
        return true;
    return span_number(cell, point, &a) &&
           (span_number(value, '.', &b) || span_number(value, point, &b)) && a == b;
}

static crowdcut_status check_run(const parser *self, int64_t line, bool *is_row,
                                 crowdcut_error *err)
{
    const schema *table = &self->schema;
    for (const condition *at = table->conditions; at < table->conditions + table->condition_count;
         at++) {
        const span cell = self->cells.at[at->column];
        if (meets(at, cell, table->point))
            continue;
        *is_row = table->refuses_other_runs;
        if (!*is_row)
            return CROWDCUT_OK;
        g_autofree char *option = schema_option_to_drop(table, ROLE_RUN);
        return fail_at_line(err, line,
                            "%s is '%.*s' here and '%s' above, so the table holds several runs; "
                            "pick one, as with --run %s, or take them as one with %s",
                            at->name, SPAN_SHOWN(cell), at->value, at->value, option);
    }
    return CROWDCUT_OK;
}

crowdcut_status parser_split(parser *self, span line, int64_t number, bool *is_row,
                             crowdcut_error *err)
{
    const schema *table = &self->schema;
    const cells *split = &self->cells;
    const bool closed = schema_split(table, line, &self->cells);
    const bool fits = split->count >= table->width && split->filled <= table->width;
    /* In CSV, #12 may be an id. */
    const bool may_be_id = fits && table->separator != ' ' && table->column[ROLE_ID] == 0;
    *is_row = (split->filled > 0 || !closed) &&
              (!line_is_comment(span_trim(line)) || (may_be_id && cells_count_numbers(split) >= 2));
    if (!*is_row)
        return CROWDCUT_OK;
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
    return check_run(self, number, is_row, err);
}

crowdcut_status parser_convert(parser *self, int64_t number, row *out, crowdcut_error *err)
{
    const schema *table = &self->schema;
    const role stamp = schema_stamp(table);
    *out = (row){.stamp = isnan(table->stamp) ? (double)self->place : table->stamp, .line = number};
    if (schema_has(table, stamp))
        TRY(read_number(self, stamp, number, &out->stamp, err));
    const int kind = table->kind_count > 0 ? choose_kind(self) : 0;
    TRY(read_position(self, out, err));
    if (!isnan(out->x))
        TRY(read_id(self, kind, out, err));
    return isnan(out->x) ? CROWDCUT_OK : read_extras(self, kind, out, err);
}

crowdcut_status parser_excuse(const parser *self, span line, crowdcut_status status, bool *is_row)
{
    if (status == CROWDCUT_OK || !repeats_header(&self->schema, line))
        return status;
    *is_row = false;
    return CROWDCUT_OK;
}

crowdcut_status parser_read(parser *self, span line, int64_t number, row *out, bool *is_row,
                            crowdcut_error *err)
{
    crowdcut_status status = parser_split(self, line, number, is_row, err);
    if (status == CROWDCUT_OK)
        status = *is_row ? parser_convert(self, number, out, err) : status;
    else {
        /* A line that was cut off may still show which frame had begun. */
        const role stamp = schema_stamp(&self->schema);
        *out = (row){.stamp = NAN, .line = number};
        if (schema_has(&self->schema, stamp) && self->schema.column[stamp] + 1 < self->cells.count)
            read_number(self, stamp, number, &out->stamp, NULL);
    }
    return parser_excuse(self, line, status, is_row);
}
