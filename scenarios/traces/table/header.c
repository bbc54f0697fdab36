#include "scenarios/traces/table/header.h"

#include <math.h>

#include "partitioners/core/status.h"
#include "scenarios/traces/table/dialects.h"
#include "scenarios/traces/table/identity.h"
#include "scenarios/traces/table/order.h"
#include "scenarios/traces/table/preamble.h"
#include "scenarios/traces/table/remarks.h"
#include "scenarios/traces/table/runs.h"
#include "scenarios/traces/table/sample.h"
#include "scenarios/traces/text/brackets.h"

static crowdcut_status skip_to(reading *from, int64_t line, crowdcut_error *err)
{
    for (span skipped = span_of(" "); from->input.line + 1 < line && skipped.size > 0;)
        TRY(input_take_line(&from->input, &skipped, err));
    return CROWDCUT_OK;
}

/* The rows show the separator and the width, where a header cannot be trusted with them. */
static void shape_from_row(span first_row, schema *table)
{
    g_auto(cells) split = {0};
    preamble_count_numbers(first_row, &table->separator);
    cells_split(&split, first_row, table->separator);
    cells_join_brackets(&split);
    table->width = split.filled;
    if (table->column[ROLE_Z] >= table->width)
        table->column[ROLE_Z] = CROWDCUT_NONE;
    for (role r = 0; r < ROLE_COUNT; r++)
        table->width = MAX(table->width, table->column[r] + 1);
}

static crowdcut_status state_units(reading *from, const heading of[ROLE_COUNT], const schema *table,
                                   crowdcut_error *err)
{
    const heading *x = &of[schema_place(table)];
    const length_unit *unit = length_unit_named(x->unit);
    if (*x->unit && *of[ROLE_Y].unit && unit != length_unit_named(of[ROLE_Y].unit))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "x is in %s but y in %s; use one unit",
                             x->unit, of[ROLE_Y].unit);
    if (unit && !length_unit_is_degrees(unit) && length_unit_named(of[ROLE_Z].unit) &&
        length_unit_named(of[ROLE_Z].unit) != unit)
        return crowdcut_fail(
            err, CROWDCUT_ERR_INPUT,
            "x is in %s but z in %s; use one unit, or leave z out with --columns z=", x->unit,
            of[ROLE_Z].unit);
    const bool is_longitude = place_in_list("|longitude|lon|lng|long|", x->name) >= 0;
    reading_state_unit(from, is_longitude ? length_unit_named("deg") : unit);
    from->z_is_height |= length_unit_is_degrees(from->unit);
    if (schema_has(table, ROLE_TIME)) {
        from->clock_assumed = !*of[ROLE_TIME].unit;
        from->stamps_per_second =
            from->clock_assumed ? 1 : time_units_per_second(of[ROLE_TIME].unit);
    }
    return CROWDCUT_OK;
}

/* A further row of a header has no number, and not even a digit where a time or a point belongs. */
static bool is_header_row(span line, const schema *table, cells *split)
{
    if (line_is_comment(line) || !cells_split(split, line, table->separator) ||
        split->count < table->width || split->filled == 0 || cells_count_numbers(split) > 0)
        return false;
    for (int c = 0; c < MIN(split->count, CELLS_MAX); c++) {
        span cell = split->at[c];
        const bool has_digit = cell.size > 0 && g_ascii_isdigit(*cell.at);
        if ((has_digit && memchr(cell.at, ':', cell.size)) ||
            (brackets_open(&cell) && cell.size > 0 && strchr("0123456789-[({", *cell.at) &&
             c == table->column[schema_place(table)]))
            return false;
    }
    return true;
}

/* The rows of a header besides the one with most names: longer names, units or further names. */
typedef struct header_rows {
    int count;
    span line[MAX_HEADER_ROWS];
    int64_t last_line;
} header_rows;

static header_rows find_header_rows(span head, const header *best)
{
    header_rows found = {.last_line = best->line};
    g_auto(cells) split = {0};
    for (int64_t number = 1; head.size > 0 && !best->is_comment; number++) {
        const span line = span_take_line(&head);
        if (number == best->line)
            continue;
        if (found.count + 1 < MAX_HEADER_ROWS && is_header_row(line, &best->schema, &split)) {
            found.line[found.count++] = line;
            found.last_line = MAX(found.last_line, number);
        } else if (number < best->line)
            found.count = 0;
        else if (span_trim(line).size > 0)
            break;
    }
    return found;
}

/* pandas spreads the names of nested columns over several rows. `split` keeps a row's cells. */
static void borrow_names(const header_rows *rows, cells split[MAX_HEADER_ROWS], cells *names,
                         char separator)
{
    for (int h = 0; h < rows->count; h++) {
        schema known = schema_blank(separator);
        schema more = known;
        cells_split(&split[h], rows->line[h], separator);
        names_match(names, &known);
        names_match(&split[h], &more);
        if (!names_lacking(&known, false) && schema_has(&known, ROLE_X))
            return;
        for (role r = 0; r <= ROLE_Z; r++)
            if (r != ROLE_POSITION && schema_has(&more, r) && !schema_has(&known, r) &&
                more.column[r] < names->count) {
                names->at[more.column[r]] = split[h].at[more.column[r]];
                names->filled = MAX(names->filled, more.column[r] + 1);
            }
    }
}

/* Pathfinder and TrackMate write the units in a row of their own. */
static void read_units(reading *from, span line, const schema *table, heading of[ROLE_COUNT])
{
    g_auto(cells) split = {0};
    cells_split(&split, line, table->separator);
    heading units[ROLE_COUNT] = {0};
    bool any_known = false;
    for (role r = 0; r < ROLE_COUNT; r++) {
        if (!schema_has(table, r) || table->column[r] >= split.count)
            continue;
        units[r] = heading_of(split.at[table->column[r]]);
        if (!*units[r].unit)
            g_strlcpy(units[r].unit, units[r].name, NAME_SIZE);
        any_known |=
            length_unit_named(units[r].unit) || !isnan(time_units_per_second(units[r].unit));
    }
    for (role r = 0; r < ROLE_COUNT && any_known; r++)
        g_strlcpy(of[r].unit, units[r].unit, NAME_SIZE);
    if (g_str_equal(of[ROLE_TIME].name, "t") && g_str_equal(units[ROLE_TIME].unit, "s"))
        from->format = "csv-pathfinder";
}

static crowdcut_status read_headings(const cells *names, const schema *table, int64_t line,
                                     heading of[ROLE_COUNT], crowdcut_error *err)
{
    for (role r = 0; r < ROLE_COUNT; r++) {
        if (!schema_has(table, r))
            continue;
        const span name = names->at[table->column[r]];
        of[r] = heading_of(name);
        if (line == 0 || r == ROLE_Z || r >= ROLE_RUN)
            continue;
        for (int c = table->column[r] + 1; c < MIN(names->count, CELLS_MAX); c++) {
            const heading other = heading_of(names->at[c]);
            const bool same_spelling = span_id(name, '.') == span_id(names->at[c], '.');
            if (memcmp(&other, &of[r], sizeof other) == 0 &&
                (same_spelling || !(table->chosen & 1U << r)))
                return fail_at_line(err, line,
                                    "two columns are named '%.*s'; list the columns in order with "
                                    "--columns, as frame,id,x,y, with _ for one to skip",
                                    SPAN_SHOWN(names->at[c]));
        }
    }
    return CROWDCUT_OK;
}

/* What the first rows add to the names. */
static void learn_shape(reading *from, schema *table)
{
    if (schema_has(table, ROLE_X) && schema_has(table, ROLE_Y))
        table->column[ROLE_POSITION] = CROWDCUT_NONE;
    else if (schema_has(table, ROLE_POSITION))
        table->column[ROLE_X] = table->column[ROLE_Y] = CROWDCUT_NONE;
    else if (!schema_has(table, ROLE_X))
        sample_find_position(from, table);
    table->has_lists = sample_has_lists(&from->input, table);
    if (!schema_has(table, schema_stamp(table)))
        table->stamp = from->file_stamp;
}

static crowdcut_status learn_values(reading *from, const cells *names, const heading of[ROLE_COUNT],
                                    bool in_comment, schema *table, crowdcut_error *err)
{
    sample_find_point(&from->input, table);
    sample_find_decimals(&from->input, table);
    TRY(state_units(from, of, table, err));
    TRY(runs_find(from, names, table, err));
    TRY(dialects_apply(from, names, of, in_comment, table, err));
    if (schema_has(table, schema_place(table)))
        sample_find_z(from, table);
    sample_choose_stamp(from, table);
    identity_settle(from, names, table);
    runs_choose(from, table);
    return CROWDCUT_OK;
}

static crowdcut_status match_names(reading *from, const header *best, cells *names, schema *out,
                                   crowdcut_error *err)
{
    *out = schema_blank(best->schema.separator);
    out->width = names->filled;
    if (!best->is_comment && names->count < CELLS_MAX && names->count == names->filled &&
        sample_has_row_names(&from->input, out)) {
        memmove(names->at + 1, names->at, (size_t)names->count * sizeof *names->at);
        names->at[0] = span_of("");
        names->filled = ++names->count;
        reading_note(from, "the rows have a cell more than the header, so the first is taken as "
                           "a row's name");
    }
    names_expand(names, out);
    names_match(names, out);
    return names_override(from->options->columns, names, out, err);
}

static crowdcut_status fail_lacking(const header *best, const char *lacking, bool ranks_only,
                                    crowdcut_error *err)
{
    g_autofree char *remedy =
        ranks_only ? g_strdup("assignments need frame,id,rank")
                   : g_strdup_printf("name yours with --columns, as %s=NAME%s, or list them all "
                                     "in order, as frame,id,x,y",
                                     lacking,
                                     *lacking == 'f'   ? " or time=NAME"
                                     : *lacking == 'x' ? ",y=NAME or position=NAME"
                                                       : "");
    return fail_at_line(err, best->line, "the header '%.*s' has no column for %s%s; %s",
                        SPAN_SHOWN(span_trim(best->text)), lacking,
                        *lacking == 'f' && !ranks_only ? " or time" : "", remedy);
}

static crowdcut_status use_names(reading *from, const preamble *found, const header_rows *rows,
                                 cells *names, bool ranks_only, schema *out, crowdcut_error *err)
{
    const header *best = &found->best;
    TRY(match_names(from, best, names, out, err));
    if (best->is_comment && found->row_line)
        shape_from_row(found->first_row, out);
    learn_shape(from, out);
    if (names_lacking(out, ranks_only))
        return fail_lacking(best, names_lacking(out, ranks_only), ranks_only, err);
    heading of[ROLE_COUNT] = {0};
    TRY(read_headings(names, out, best->line, of, err));
    /* Words of prose among the names would shift the columns. */
    if (out->width < names->filled && out->column[ROLE_Y] > out->column[ROLE_X] + 1)
        return fail_at_line(err, best->line,
                            "'%.*s' names %d columns, but the rows have %d; list them in order "
                            "with --columns, as id,frame,x,y",
                            SPAN_SHOWN(best->text), names->filled, out->width);
    schema_add_header(out, best->text);
    for (int h = 0; h < rows->count; h++) {
        schema_add_header(out, rows->line[h]);
        read_units(from, rows->line[h], out, of);
    }
    return learn_values(from, names, of, best->is_comment, out, err);
}

static crowdcut_status use_header(reading *from, span head, const preamble *found, bool ranks_only,
                                  schema *out, crowdcut_error *err)
{
    const header *best = &found->best;
    const header_rows rows = find_header_rows(head, best);
    g_auto(cells) names = {0};
    g_autofree cells *split = g_new0(cells, MAX_HEADER_ROWS);
    preamble_split_names(&names, best->text, best->schema.separator);
    if (!from->options->columns && !ranks_only)
        borrow_names(&rows, split, &names, best->schema.separator);
    crowdcut_status status = skip_to(from, rows.last_line + 1, err);
    if (status == CROWDCUT_OK)
        status = use_names(from, found, &rows, &names, ranks_only, out, err);
    for (int h = 0; h < MAX_HEADER_ROWS; h++)
        cells_clear(&split[h]);
    return status;
}

static crowdcut_status use_list(reading *from, span above, span first_row, const char *columns,
                                schema *out, crowdcut_error *err)
{
    g_auto(cells) names = {0};
    cells_split(&names, span_of(columns), ',');
    *out = schema_blank(' ');
    out->is_listed = true;
    names_match(&names, out);
    shape_from_row(first_row, out);
    for (int c = out->column[ROLE_ID] + 1; c < MIN(MIN(names.count, out->width), CELLS_MAX); c++)
        if (g_str_equal(heading_of(names.at[c]).name, "id") && out->id_part_count < MAX_ID_PARTS)
            out->id_parts[out->id_part_count++] = c;
    learn_shape(from, out);
    if (names_lacking(out, false))
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "--columns %s has no %s; list the columns in order, as frame,id,x,y, "
                             "with _ for one to skip",
                             columns, names_lacking(out, false));
    heading of[ROLE_COUNT] = {0};
    TRY(read_headings(&names, out, 0, of, err));
    schema_add_header(out, above);
    if (!from->id_advice)
        from->id_advice = g_strdup("check the order in --columns, which may list id twice for an "
                                   "id of two columns, and run for a column that --run picks by; "
                                   "--run N picks the Nth of several runs that follow each other");
    return learn_values(from, &names, of, false, out, err);
}

/* Where columns have no names, pandas heads them 0,1,2,3. That could also be a row. */
static crowdcut_status skip_column_numbers(reading *from, char separator, crowdcut_error *err)
{
    span rows = input_peek_lines(&from->input);
    const span first = span_trim(span_take_line(&rows));
    const int64_t line = from->input.line + 1;
    if (!sample_counts_columns(first, separator))
        return CROWDCUT_OK;
    if (!sample_has_decimals(rows))
        return fail_at_line(err, line,
                            "'%.*s' may be a row, or the header that pandas writes; put names "
                            "such as frame,id,x,y above it or in its place",
                            SPAN_SHOWN(first));
    reading_note(from, "line %" G_GINT64_FORMAT ", '%.*s', is taken as a header of column numbers",
                 line, SPAN_SHOWN(first));
    return skip_to(from, line + 1, err);
}

/* Rows start at the first line that could be one, so that a faulty first row is not lost. */
static crowdcut_status use_order(reading *from, const preamble *found, schema *out,
                                 crowdcut_error *err)
{
    if (!found->row_line)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "found no rows with frame, id, x and y, and no other known format; "
                             "docs/traces.md lists the formats");
    const char *columns = from->options->columns;
    schema shape = schema_blank(' ');
    shape_from_row(found->first_row, &shape);
    g_auto(cells) above = {0};
    cells_split(&above, found->above, shape.separator);
    if (above.filled == shape.width && cells_count_numbers(&above) > 0)
        return fail_at_line(err, found->row_line,
                            "the row before it, '%.*s', lacks numbers; mend or remove that",
                            SPAN_SHOWN(found->above));
    if (!names_are_listed(columns) && (columns || above.filled == shape.width))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "found no known column names%s%.*s; list the columns in order with "
                             "--columns, as frame,id,x,y",
                             found->above.size ? " in " : "", SPAN_SHOWN(found->above));
    TRY(skip_to(from, found->row_line, err));
    if (above.filled != shape.width && found->best.matches < 2)
        TRY(skip_column_numbers(from, shape.separator, err));
    const span first_row = sample_first_row(&from->input);
    shape_from_row(first_row, &shape);
    if (!columns)
        TRY(order_find(from, &shape, &columns, err));
    return use_list(from, found->above, first_row, columns, out, err);
}

crowdcut_status header_read(reading *from, bool ranks_only, schema *out, crowdcut_error *err)
{
    TRY(input_start_text(&from->input, err));
    const span head = input_peek_lines(&from->input);
    span rest = head;
    while (rest.size > 0 && rest.at < head.at + INPUT_MAX_LINE)
        if (span_take_line(&rest).size >= INPUT_MAX_LINE)
            return skip_to(from, INT64_MAX, err); /* which fails at that line */

    const char *columns = from->options->columns;
    const preamble found =
        preamble_scan((span){head.at, head.size - rest.size}, columns, ranks_only);
    const remarks remarked =
        remarks_read((span){head.at, found.row_line ? (size_t)(found.first_row.at - head.at) : 0});
    if (found.best.matches >= 2 && !names_are_listed(columns))
        TRY(use_header(from, head, &found, ranks_only, out, err));
    else if (ranks_only)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "the header frame,id,rank is missing");
    else
        TRY(use_order(from, &found, out, err));
    if (!from->unit_is_stated)
        reading_state_unit(from, remarked.unit);

    if (schema_stamp(out) == ROLE_FRAME && isnan(from->stamps_per_second))
        from->stamps_per_second = remarked.frames_per_second;
    return CROWDCUT_OK;
}
