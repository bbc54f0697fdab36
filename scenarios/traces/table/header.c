#include "scenarios/traces/table/header.h"

#include <math.h>

#include "partitioners/core/status.h"
#include "scenarios/traces/table/names.h"
#include "scenarios/traces/table/preamble.h"
#include "scenarios/traces/table/remarks.h"
#include "scenarios/traces/table/sample.h"

/* Programs that are known by their names for the id and for x. A plain x is too common to tell
 * a program in anything but blank-separated text. */
static const struct dialect {
    const char *id, *x, *format, *unit;
} DIALECTS[] = {
    {"pedestrianid", "startx", "vadere-traj", "m"},
    {"pedestrianid", "x", "vadere-trajectories", "m"},
    {"no", "coordcentx", "csv-viswalk", "m"},
    {"no", "coordcent", "csv-viswalk", "m"},
    {"no", "coordfront", "csv-viswalk", "m"},
    {"pedid", "posx", "csv-crowdit", "m"},
};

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
    table->width = split.filled;
    for (role r = 0; r < ROLE_COUNT; r++)
        if (r != ROLE_Z)
            table->width = MAX(table->width, table->column[r] + 1);
}

static void name_format(reading *from, const heading of[ROLE_COUNT], bool in_comment,
                        char separator)
{
    if (g_str_equal(from->format, "csv") && in_comment && separator == ' ' && *of[ROLE_FRAME].name)
        from->format = "petrack";
    if (g_str_equal(of[ROLE_ID].name, "agentid") && g_str_equal(of[ROLE_STEP].name, "step"))
        from->format = "csv-mesa";
    const heading *x = &of[*of[ROLE_X].name ? ROLE_X : ROLE_POSITION];
    for (const struct dialect *known = DIALECTS; known < DIALECTS + G_N_ELEMENTS(DIALECTS); known++)
        if (g_str_equal(of[ROLE_ID].name, known->id) && g_str_equal(x->name, known->x) &&
            (separator == ' ' || !g_str_equal(known->x, "x"))) {
            from->format = known->format;
            from->clock_assumed = false;
            if (!*x->unit)
                reading_state_unit(from, length_unit_named(known->unit));
        }
}

static crowdcut_status state_units(reading *from, const heading of[ROLE_COUNT], const schema *table,
                                   crowdcut_error *err)
{
    const heading *x = &of[schema_has(table, ROLE_X) ? ROLE_X : ROLE_POSITION];
    const length_unit *unit = length_unit_named(x->unit);
    if (*x->unit && *of[ROLE_Y].unit && unit != length_unit_named(of[ROLE_Y].unit))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "x is in %s but y in %s; use one unit",
                             x->unit, of[ROLE_Y].unit);
    const bool is_longitude = place_in_list("|longitude|lon|lng|long|", x->name) >= 0;
    reading_state_unit(from, is_longitude ? length_unit_named("deg") : unit);
    if (schema_has(table, ROLE_TIME)) {
        from->clock_assumed = !*of[ROLE_TIME].unit;
        from->stamps_per_second =
            from->clock_assumed ? 1 : time_units_per_second(of[ROLE_TIME].unit);
    }
    return CROWDCUT_OK;
}

/* Pathfinder writes the units in a row of their own. */
static crowdcut_status read_unit_row(reading *from, const schema *table, heading of[ROLE_COUNT],
                                     crowdcut_error *err)
{
    span head = input_peek_lines(&from->input);
    g_auto(cells) units = {0};
    const span line = span_take_line(&head);
    if (line_is_comment(line) || !cells_split(&units, line, table->separator) ||
        units.count < table->width || units.filled == 0 || cells_count_numbers(&units) > 0 ||
        memchr(line.at, ':', line.size))
        return CROWDCUT_OK;
    for (role r = 0; r < ROLE_COUNT; r++)
        if (schema_has(table, r)) {
            const heading unit = heading_of(units.at[table->column[r]]);
            g_strlcpy(of[r].unit, *unit.name ? unit.name : unit.unit, NAME_SIZE);
        }
    if (g_str_equal(of[ROLE_TIME].name, "t") && g_str_equal(of[ROLE_TIME].unit, "s"))
        from->format = "csv-pathfinder";
    return skip_to(from, from->input.line + 2, err);
}

static crowdcut_status read_headings(const cells *names, const schema *table, int64_t line,
                                     heading of[ROLE_COUNT], crowdcut_error *err)
{
    for (role r = 0; r < ROLE_COUNT; r++) {
        if (!schema_has(table, r))
            continue;
        of[r] = heading_of(names->at[table->column[r]]);
        for (int c = table->column[r] + 1; line > 0 && c < MIN(names->count, CELLS_MAX); c++) {
            const heading other = heading_of(names->at[c]);
            if (r != ROLE_Z && memcmp(&other, &of[r], sizeof other) == 0)
                return fail_at_line(err, line,
                                    "two columns are named '%.*s'; list the columns in order with "
                                    "--columns, as frame,id,x,y",
                                    SPAN_SHOWN(names->at[c]));
        }
    }
    return CROWDCUT_OK;
}

/* SUMO names each column after its XML element and attribute. */
static crowdcut_status find_kinds(reading *from, const cells *names, schema *table,
                                  crowdcut_error *err)
{
    if (from->options->columns || names_find(names, "timestep_time") == CROWDCUT_NONE)
        return CROWDCUT_OK;
    float weights[KINDS];
    TRY(kinds_read_weights(from, weights, err));
    for (int k = 0; k < KINDS; k++) {
        const char *name = KIND_NAMES[k];
        const kind_columns kind = {k, names_find_joined(names, name, "_id"),
                                   names_find_joined(names, name, "_x"),
                                   names_find_joined(names, name, "_y"), weights[k]};
        if (kind.id != CROWDCUT_NONE && kind.x != CROWDCUT_NONE && kind.y != CROWDCUT_NONE)
            table->kinds[table->kind_count++] = kind;
    }
    from->spells_kinds |= table->kind_count > 1;
    from->seconds_per_step = 1;
    from->z_is_height = true;
    from->format = "csv-sumo";
    from->clock_assumed = false;
    return CROWDCUT_OK;
}

static crowdcut_status use_header(reading *from, const preamble *found, bool ranks_only,
                                  schema *out, crowdcut_error *err)
{
    const header *best = &found->best;
    g_auto(cells) names = {0};
    preamble_split_names(&names, best->text, best->schema.separator);
    *out = best->schema;
    TRY(names_override(from->options->columns, &names, out, err));
    TRY(skip_to(from, best->line + 1, err));
    if (!schema_has(out, ROLE_X) && !schema_has(out, ROLE_POSITION))
        sample_find_position(from, out);
    const char *lacking = names_lacking(out, ranks_only);
    if (lacking)
        return fail_at_line(err, best->line, "the header '%.*s' has no column for %s; %s",
                            SPAN_SHOWN(span_trim(best->text)), lacking,
                            ranks_only ? "assignments need frame,id,rank"
                                       : "name yours with --columns, as x=east,y=north, or list "
                                         "them in order, as frame,id,x,y");
    heading of[ROLE_COUNT] = {0};
    TRY(read_headings(&names, out, best->line, of, err));
    if (best->is_comment && found->row_line)
        shape_from_row(found->first_row, out);
    /* Words of prose among the names would shift the columns. */
    if (out->width < names.filled && out->column[ROLE_Y] > out->column[ROLE_X] + 1)
        return fail_at_line(err, best->line,
                            "'%.*s' names %d columns, but the rows have %d; list them in order "
                            "with --columns, as id,frame,x,y",
                            SPAN_SHOWN(best->text), names.filled, out->width);

    if (!best->is_comment)
        TRY(read_unit_row(from, out, of, err));
    TRY(state_units(from, of, out, err));
    name_format(from, of, best->is_comment, out->separator);
    out->header_id = schema_header_id(best->text);
    return find_kinds(from, &names, out, err);
}

static crowdcut_status use_list(reading *from, span first_row, const char *columns, schema *out,
                                crowdcut_error *err)
{
    g_auto(cells) names = {0};
    cells_split(&names, span_of(columns), ',');
    *out = schema_blank(' ');
    names_match(&names, out);
    if (names_lacking(out, false))
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "--columns %s has no %s; list the columns in order, as frame,id,x,y, "
                             "with _ for one to skip",
                             columns, names_lacking(out, false));
    heading of[ROLE_COUNT] = {0};
    TRY(read_headings(&names, out, 0, of, err));
    shape_from_row(first_row, out);
    return state_units(from, of, out, err);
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
        TRY(sample_find_order(from, &shape, &columns, err));
    return use_list(from, first_row, columns, out, err);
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
        TRY(use_header(from, &found, ranks_only, out, err));
    else if (ranks_only)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "the header frame,id,rank is missing");
    else
        TRY(use_order(from, &found, out, err));
    if (!from->unit_is_stated)
        reading_state_unit(from, remarked.unit);

    sample_find_point(&from->input, out);
    sample_find_decimals(&from->input, out);
    sample_choose_stamp(from, out);
    if (schema_stamp(out) == ROLE_FRAME && isnan(from->stamps_per_second))
        from->stamps_per_second = remarked.frames_per_second;
    return CROWDCUT_OK;
}
