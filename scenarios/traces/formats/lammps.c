/* LAMMPS text dumps: snapshots, each a few ITEM: sections and then a table of atoms. */
#include <inttypes.h>

#include "partitioners/core/status.h"
#include "scenarios/traces/formats/formats.h"
#include "scenarios/traces/formats/lammps_box.h"
#include "scenarios/traces/table/body.h"
#include "scenarios/traces/table/names.h"
#include "scenarios/traces/tally.h"

typedef struct dump {
    reading *from;
    parser parser;
    GArray *rows;
    bool ended; /* the input ran out, perhaps within a line */

    /* The present snapshot. NAN stands for what it has not given. */
    bool begun, has_box, scaled;
    double step, count, time;
    lammps_box box;

    /* The whole ones. */
    int64_t snapshots, repeats;
    uint64_t last_atom; /* one of the last snapshot */
    lammps_box first_box;
    extent bounds;
    double first_step, last_step, first_time, first_z, time_per_step, seconds_per_time;
    bool is_3d, is_mapped, goes_back;
} dump;

/* The next line that is not blank, trimmed. A line without an end counts as the input's end. */
static crowdcut_status take_line(dump *self, span *line, crowdcut_error *err)
{
    do {
        TRY(input_take_line(&self->from->input, line, err));
        self->ended = line->size == 0 || line->at[line->size - 1] != '\n';
        *line = span_trim(span_take_line(line));
    } while (line->size == 0 && !self->ended);
    return CROWDCUT_OK;
}

static crowdcut_status take_numbers(dump *self, int count, double *values, crowdcut_error *err)
{
    span line;
    TRY(take_line(self, &line, err));
    cells *split = &self->parser.cells;
    bool valid = cells_split(split, line, ' ') && split->count == count;
    for (int i = 0; i < count && valid; i++)
        valid = span_number(split->at[i], '.', &values[i]);
    if (valid || self->ended)
        return CROWDCUT_OK;
    return fail_at_line(err, self->from->input.line, "expected %d number%s, but found '%.*s'",
                        count, count > 1 ? "s" : "", SPAN_SHOWN(line));
}

static crowdcut_status read_count(dump *self, crowdcut_error *err)
{
    TRY(take_numbers(self, 1, &self->count, err));
    if (self->ended ||
        (self->count >= 0 && self->count <= FRAME_MAX_AGENTS && self->count == floor(self->count)))
        return CROWDCUT_OK;
    return fail_at_line(err, self->from->input.line,
                        "the number of atoms is %.15g; the limit is a whole number from 0 to %d",
                        self->count, FRAME_MAX_AGENTS);
}

static crowdcut_status read_box(dump *self, const char *written_flags, crowdcut_error *err)
{
    g_autofree char *flags = g_ascii_strdown(written_flags, -1);
    g_autofree char *place = g_strdup_printf("line %" PRId64, self->from->input.line);
    double values[3][4] = {0};
    for (int axis = 0; axis < 3; axis++)
        TRY(take_numbers(self, lammps_box_width(flags), values[axis], err));
    self->has_box = true;
    return self->ended ? CROWDCUT_OK
                       : fail_within(err, lammps_box_make(flags, values, &self->box, err), place);
}

static crowdcut_status read_units(dump *self, crowdcut_error *err)
{
    static const struct {
        const char *style;
        double seconds;
    } clocks[] = {{"si", 1},        {"cgs", 1},      {"micro", 1e-6},    {"nano", 1e-9},
                  {"metal", 1e-12}, {"real", 1e-15}, {"electron", 1e-15}};
    span line;
    TRY(take_line(self, &line, err));
    g_autofree char *style = g_strndup(line.at, line.size);
    if (self->snapshots == 0)
        reading_state_unit(self->from, length_unit_named(style));
    for (size_t i = 0; i < G_N_ELEMENTS(clocks); i++)
        if (g_str_equal(style, clocks[i].style))
            self->seconds_per_time = clocks[i].seconds;
    return CROWDCUT_OK;
}

static crowdcut_status map_columns(dump *self, const char *header, crowdcut_error *err)
{
    static const char *const suffixes[] = {"", "u", "s", "su"};
    cells *names = &self->parser.cells;
    schema *table = &self->parser.schema;
    cells_split(names, span_of(header), ' ');
    *table = schema_blank(' ');
    table->width = names->count;
    table->column[ROLE_ID] = names_find(names, "id");
    table->column[ROLE_RANK] = names_find(names, "proc");
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes) && !schema_has(table, ROLE_X); i++) {
        table->column[ROLE_X] = names_find_joined(names, "x", suffixes[i]);
        table->column[ROLE_Y] = names_find_joined(names, "y", suffixes[i]);
        table->column[ROLE_Z] = names_find_joined(names, "z", suffixes[i]);
        self->scaled = suffixes[i][0] == 's';
    }
    TRY(names_override(self->from->options->columns, names, table, err));
    table->column[ROLE_END_TIME] = CROWDCUT_NONE;
    if (!schema_has(table, ROLE_ID) || !schema_has(table, ROLE_X) || !schema_has(table, ROLE_Y))
        return fail_at_line(
            err, self->from->input.line,
            "the columns '%.60s' need id, and x and y as x, xu, xs or xsu; add them "
            "to the dump command",
            header);
    if (isnan(self->step + self->count) || !self->has_box)
        return fail_at_line(err, self->from->input.line,
                            "TIMESTEP, NUMBER OF ATOMS and BOX BOUNDS must come before the atoms");
    if (self->box.leans && !schema_has(table, ROLE_Z))
        return fail_at_line(err, self->from->input.line,
                            "the box is tilted in z, so the columns '%.60s' need z too; add it to "
                            "the dump command",
                            header);
    self->from->has_ranks |= schema_has(table, ROLE_RANK);
    self->from->has_weights |= schema_has(table, ROLE_WEIGHT);
    return CROWDCUT_OK;
}

static bool needs_setting_upright(const lammps_box *box)
{
    return box->tilted && (box->periodic[0] || box->periodic[1]);
}

/* Gives the atom its position as read, and then its place in the first box, set upright. */
static void place_atom(dump *self, row *atom, extent *as_read)
{
    const lammps_box *box = &self->box;
    const lammps_box *first = &self->first_box;
    const bool has_z = schema_has(&self->parser.schema, ROLE_Z);
    const double read[3] = {atom->x, atom->y, has_z ? self->parser.z : 0};
    self->first_z = isnan(self->first_z) ? read[2] : self->first_z;
    self->is_3d |= read[2] != self->first_z;
    if (self->scaled) {
        atom->x = lammps_box_length(box, read, 0);
        atom->y = lammps_box_length(box, read, 1);
    }
    extent_add(as_read, atom->x, atom->y);

    const bool upright = needs_setting_upright(box);
    for (int axis = 0; axis < 2; axis++) {
        const bool changed =
            box->low[axis] != first->low[axis] || box->length[axis] != first->length[axis];
        if (!upright && !(changed && first->periodic[axis]))
            continue;
        const double fraction = self->scaled ? read[axis] : lammps_box_fraction(box, read, axis);
        *(axis ? &atom->y : &atom->x) = first->low[axis] + fraction * first->length[axis];
        self->is_mapped = true;
    }
}

static crowdcut_status keep_snapshot(dump *self, extent as_read, crowdcut_error *err)
{
    reading *from = self->from;
    if (self->snapshots++ == 0) {
        self->first_step = self->step;
        self->first_time = self->time;
    } else if (self->step != self->first_step)
        self->time_per_step = (self->time - self->first_time) / (self->step - self->first_step);
    self->goes_back |= self->step < self->last_step;
    self->last_step = self->step;
    self->last_atom = self->rows->len > 0 ? rows_of(self->rows)->id : UINT64_MAX;
    extent_add(&self->bounds, self->box.bounds.xmin, self->box.bounds.ymin);
    extent_add(&self->bounds, self->box.bounds.xmax, self->box.bounds.ymax);
    from->as_read.extent = as_read;
    for (guint i = 0; i < self->rows->len; i++)
        from->as_read.rows += !isnan(rows_of(self->rows)[i].x);
    g_array_append_vals(self->rows, &(row){self->step, .x = NAN}, 1);
    return reading_add(from, rows_of(self->rows), self->rows->len, err);
}

/* A run that appends to a dump starts with the step on which the one before ended. The files of
 * several ranks share steps too, but no atoms. */
static bool is_repeat(const dump *self)
{
    for (guint i = 0; i < self->rows->len && self->step == self->last_step; i++)
        if (rows_of(self->rows)[i].id == self->last_atom)
            return true;
    return false;
}

static crowdcut_status end_snapshot(dump *self, extent as_read, crowdcut_error *err)
{
    if (is_repeat(self))
        self->repeats++;
    else
        TRY(keep_snapshot(self, as_read, err));
    self->begun = self->has_box = false;
    self->step = self->count = self->time = NAN;
    g_array_set_size(self->rows, 0);
    return CROWDCUT_OK;
}

static crowdcut_status read_atoms(dump *self, crowdcut_error *err)
{
    input *in = &self->from->input;
    extent as_read = self->from->as_read.extent;
    if (self->snapshots == 0)
        self->first_box = self->box;
    while (self->rows->len < self->count) {
        span line;
        TRY(take_line(self, &line, err));
        if (span_starts_with(line, "ITEM:"))
            return fail_at_line(
                err, in->line,
                "the frame at step %.15g is incomplete, with %u of %.0f rows; remove "
                "it from the file",
                self->step, self->rows->len, self->count);
        row atom;
        bool is_row = false;
        const crowdcut_status parsed =
            parser_read(&self->parser, line, in->line, &atom, &is_row, err);
        if (self->ended && (!is_row || line_is_cut(in->cut_short, line, parsed, &self->parser)))
            return CROWDCUT_OK;
        TRY(parsed);
        if (!is_row)
            continue;
        atom.stamp = self->step;
        if (isnan(atom.x + atom.y))
            atom.x = NAN;
        else
            place_atom(self, &atom, &as_read);
        g_array_append_val(self->rows, atom);
    }
    return end_snapshot(self, as_read, err);
}

static crowdcut_status read_item(dump *self, const char *item, crowdcut_error *err)
{
    const char *const box = "ITEM: BOX BOUNDS";
    const char *const atoms = "ITEM: ATOMS";
    if (g_ascii_strcasecmp(item, "ITEM: TIMESTEP") == 0)
        return take_numbers(self, 1, &self->step, err);
    if (g_ascii_strcasecmp(item, "ITEM: TIME") == 0)
        return take_numbers(self, 1, &self->time, err);
    if (g_ascii_strcasecmp(item, "ITEM: UNITS") == 0)
        return read_units(self, err);
    if (g_ascii_strcasecmp(item, "ITEM: NUMBER OF ATOMS") == 0)
        return read_count(self, err);
    if (strcasestr(item, box) == item)
        return read_box(self, item + strlen(box), err);
    if (self->snapshots == 0 && isnan(self->step) && !strcasestr(item, "ITEM:")) {
        self->begun = false; /* a title */
        return CROWDCUT_OK;
    }
    if (strcasestr(item, atoms) != item)
        return fail_at_line(err, self->from->input.line,
                            "found '%.60s' where an ITEM: of an atom or custom dump belongs; check "
                            "the NUMBER OF ATOMS before it",
                            item);
    TRY(map_columns(self, span_trim(span_of(item + strlen(atoms))).at, err));
    return read_atoms(self, err);
}

static void settle_world(const dump *self)
{
    reading *from = self->from;
    const lammps_box *first = &self->first_box;
    const double per_metre = from->unit ? from->unit->per_metre : 1;
    const bool upright = needs_setting_upright(first);
    extent box = self->bounds;
    if (first->periodic[0] || upright)
        box = (extent){{first->low[0], first->low[0] + first->length[0], box.ymin, box.ymax, 0, 0}};
    if (first->periodic[1] || upright)
        box = (extent){{box.xmin, box.xmax, first->low[1], first->low[1] + first->length[1], 0, 0}};
    from->has_box = true;
    from->world = (crowdcut_world){box.xmin / per_metre,
                                   box.ymin / per_metre,
                                   box.xmax / per_metre,
                                   box.ymax / per_metre,
                                   .periodic_x = first->periodic[0],
                                   first->periodic[1]};
    from->stamps = STAMP_STEP;
    if (self->time_per_step > 0)
        from->stamps_per_second = 1 / (self->time_per_step * self->seconds_per_time);
}

static void note_findings(const dump *self)
{
    reading *from = self->from;
    if (self->repeats > 0)
        reading_note(from, "left out %" PRId64 " snapshot%s with the same step as the one before",
                     self->repeats, self->repeats > 1 ? "s" : "");
    if (self->goes_back)
        reading_note(from, "the steps go back, and snapshots are put in order of step; split the "
                           "file if it holds several runs");
    if (self->is_3d)
        reading_note(from, "the dump is 3-D, and is projected onto x and y");
    if (self->is_mapped)
        reading_note(from, "the periodic box is tilted or changes, so positions are mapped by box "
                           "fraction into the first frame's box, set upright");
}

crowdcut_status read_lammps(reading *self, crowdcut_error *err)
{
    TRY(input_start_text(&self->input, err));
    g_autoptr(GArray) rows = rows_new();
    dump state = {.from = self,
                  .parser = {.labels = self->labels},
                  .rows = rows,
                  .step = NAN,
                  .count = NAN,
                  .time = NAN,
                  .bounds = EMPTY_EXTENT,
                  .last_step = NAN,
                  .first_z = NAN,
                  .seconds_per_time = NAN};
    crowdcut_status status = CROWDCUT_OK;
    while (status == CROWDCUT_OK && !state.ended) {
        span line;
        status = take_line(&state, &line, err);
        state.begun |= status == CROWDCUT_OK && line.size > 0;
        if (status == CROWDCUT_OK && !state.ended) {
            g_autofree char *item = g_strndup(line.at, line.size);
            status = read_item(&state, item, err);
        }
    }
    parser_clear(&state.parser);
    TRY(status);
    if (state.begun && !isnan(state.step + state.count))
        TRY(reading_truncated(self, err,
                              "at line %" PRId64 ": the frame at step %.15g has %u of %.0f rows",
                              self->input.line, state.step, rows->len, state.count));
    else if (state.begun || self->input.cut_short)
        TRY(reading_truncated(self, err, "at line %" PRId64, self->input.line));
    if (state.repeats > 0 && state.repeats >= state.snapshots)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "%" PRId64 " of %" PRId64 " snapshots are duplicates, with the step "
                             "of the one before; give each its own TIMESTEP",
                             state.repeats, state.repeats + state.snapshots);
    settle_world(&state);
    note_findings(&state);
    return CROWDCUT_OK;
}
