/* LAMMPS text dumps: snapshots, each a few ITEM: sections and then a table of atoms. */
#include <inttypes.h>

#include "partitioners/core/number.h"
#include "partitioners/core/status.h"
#include "scenarios/traces/formats/formats.h"
#include "scenarios/traces/formats/lammps_box.h"
#include "scenarios/traces/formats/lammps_log.h"
#include "scenarios/traces/table/body.h"
#include "scenarios/traces/table/names.h"

typedef struct dump {
    reading *from;
    parser parser;
    GArray *rows;
    bool ended; /* the input ran out, perhaps within a line */

    /* From a file's first ATOMS on, lines are parsed ahead as if all were atoms with its columns.
     */
    char *first_columns;
    bool has_first_columns; /* the present snapshot */
    parsers parsers;
    blocks *ahead;
    block *block;
    guint taken;    /* of the block's lines */
    int64_t line;   /* the number of the last that was taken */
    bool cut_short; /* as the input's */

    /* The present snapshot. NAN stands for what it has not given. */
    bool begun, has_box, scaled[3];
    double step, count, time;
    lammps_box box;

    /* The whole ones. */
    int64_t snapshots, repeats;
    uint64_t last_atom; /* one of the last snapshot */
    box_series boxes;
    int run, wanted_run; /* from 1; a run ends where the steps go back. 0 wants all. */
    double first_step, last_step, last_count, first_time, time_per_step, seconds_per_time;
    bool goes_back;
} dump;

/* Leaves a row for each line, which has line 0 unless it is a plain atom's. The marks tell where
 * the others start. */
static void parse_ahead(void *context, int thread, block *into)
{
    parser *by = &((parsers *)context)->at[thread];
    row *rows = rows_of(g_array_set_size(into->rows, (guint)into->line_count));
    guint *starts = (guint *)g_array_set_size(into->marks, (guint)into->line_count)->data;
    span rest = {into->text->str, into->text->len};
    for (size_t i = 0; rest.size > 0; i++) {
        starts[i] = (guint)(rest.at - into->text->str);
        i += parser_take_plain(by, &rest, into->first_line + (int64_t)i, rows + i, SIZE_MAX);
        if (rest.size == 0)
            break;
        starts[i] = (guint)(rest.at - into->text->str);
        rows[i].line = 0;
        span_take_line(&rest);
    }
}

static crowdcut_status refill(dump *self, crowdcut_error *err)
{
    if (self->block && self->taken < self->block->line_count)
        return CROWDCUT_OK;
    self->taken = 0;
    return blocks_next(self->ahead, &self->block, err);
}

/* Only the first of a stretch of plain lines has its start marked. */
static span line_in_block(dump *self)
{
    const block *in = self->block;
    guint *starts = (guint *)in->marks->data;
    guint first = self->taken;
    while (first > 0 && rows_of(in->rows)[first].line && rows_of(in->rows)[first - 1].line)
        first--;
    span rest = {in->text->str + starts[first], in->text->len - starts[first]};
    for (; first < self->taken; first++)
        span_take_line(&rest);
    const char *start = rest.at;
    rows_of(in->rows)[self->taken++].line = 0;
    span_take_line(&rest);
    if (rest.size > 0)
        starts[self->taken] = (guint)(rest.at - in->text->str);
    return (span){start, (size_t)(rest.at - start)};
}

static crowdcut_status take_raw_line(dump *self, span *line, crowdcut_error *err)
{
    input *in = &self->from->input;
    if (!self->ahead) {
        TRY(input_take_line(in, line, err));
        self->cut_short = in->cut_short;
    } else {
        TRY(refill(self, err));
        *line = self->block ? line_in_block(self) : span_of("");
        self->cut_short |= self->block && self->block->cut_short;
    }
    self->line += line->size > 0;
    return CROWDCUT_OK;
}

/* Takes the atoms that come next, as far as they are parsed already. */
static crowdcut_status take_parsed(dump *self, crowdcut_error *err)
{
    for (guint count = 1; count > 0 && self->has_first_columns && self->rows->len < self->count;) {
        TRY(refill(self, err));
        if (!self->block)
            break;
        const row *next = rows_of(self->block->rows) + self->taken;
        const guint most =
            MIN(self->block->rows->len - self->taken, (guint)self->count - self->rows->len);
        count = 0;
        while (count < most && next[count].line)
            count++;
        g_array_append_vals(self->rows, next, count);
        self->taken += count;
        self->line += count;
    }
    return CROWDCUT_OK;
}

static void start_ahead(dump *self, const char *columns)
{
    if (!self->ahead) {
        self->first_columns = g_strdup(columns);
        self->parsers = parsers_start(self->from, &self->parser.schema);
        self->ahead = blocks_start(&self->from->input, self->parsers.count, false, parse_ahead,
                                   &self->parsers);
    }
    self->has_first_columns = g_str_equal(columns, self->first_columns);
}

static void stop_ahead(dump *self)
{
    if (!self->ahead)
        return;
    g_clear_pointer(&self->ahead, blocks_stop);
    parsers_finish(&self->parsers);
    g_clear_pointer(&self->first_columns, g_free);
    self->block = NULL;
}

/* The next line that is not blank, trimmed. A line without an end counts as the input's end. */
static crowdcut_status take_line(dump *self, span *line, crowdcut_error *err)
{
    do {
        TRY(take_raw_line(self, line, err));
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
    return fail_at_line(err, self->line, "expected %d number%s, but found '%.*s'", count,
                        count > 1 ? "s" : "", SPAN_SHOWN(line));
}

static crowdcut_status read_count(dump *self, crowdcut_error *err)
{
    TRY(take_numbers(self, 1, &self->count, err));
    if (self->ended ||
        (self->count >= 0 && self->count <= FRAME_MAX_AGENTS && self->count == floor(self->count)))
        return CROWDCUT_OK;
    return fail_at_line(err, self->line,
                        "the number of atoms is %.15g; the limit is a whole number from 0 to %d",
                        self->count, FRAME_MAX_AGENTS);
}

static crowdcut_status read_box(dump *self, const char *written_flags, crowdcut_error *err)
{
    g_autofree char *flags = g_ascii_strdown(written_flags, -1);
    g_autofree char *place = g_strdup_printf("line %" PRId64, self->line);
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

static const role AXIS_ROLES[3] = {ROLE_X, ROLE_Y, ROLE_Z};

/* Each axis may have its own kind of coordinate, though a tilted box needs all or none scaled. */
static void find_coordinates(const cells *names, schema *table)
{
    static const char *const suffixes[] = {"", "u", "s", "su"};
    for (int a = 0; a < 3; a++)
        for (size_t i = 0; i < G_N_ELEMENTS(suffixes) && !schema_has(table, AXIS_ROLES[a]); i++)
            table->column[AXIS_ROLES[a]] =
                names_find_joined(names, (char[]){"xyz"[a], 0}, suffixes[i]);
}

/* --columns y=z shows the box's z as y. The parser still reads along the box's own axes. */
static void show_axes(dump *self, const cells *names, const schema *found)
{
    schema *table = &self->parser.schema;
    const schema chosen = *table;
    for (int a = 0; a < 3; a++)
        table->column[AXIS_ROLES[a]] = found->column[AXIS_ROLES[a]];
    for (int a = 0; a < 3; a++) {
        const int column = chosen.column[AXIS_ROLES[a]];
        int *own = &self->boxes.axis_of[a];
        *own = CROWDCUT_NONE;
        if (column == CROWDCUT_NONE)
            continue;
        g_autofree char *name =
            g_ascii_strdown(names->at[column].at, (gssize)names->at[column].size);
        *own = g_regex_match_simple("^[xyz]s?u?$", name, 0, 0) ? name[0] - 'x' : a;
        table->column[AXIS_ROLES[*own]] = column;
    }
    for (int a = 0; a < 3; a++) {
        const int column = table->column[AXIS_ROLES[a]];
        const span name = column == CROWDCUT_NONE ? span_of("") : names->at[column];
        self->scaled[a] = name.size > 1 && name.size < 4 &&
                          g_ascii_tolower(name.at[0]) == "xyz"[a] &&
                          g_ascii_tolower(name.at[1]) == 's';
    }
}

static crowdcut_status map_columns(dump *self, const char *header, crowdcut_error *err)
{
    cells *names = &self->parser.cells;
    schema *table = &self->parser.schema;
    cells_split(names, span_of(header), ' ');
    *table = schema_blank(' ');
    table->width = names->count;
    table->column[ROLE_ID] = names_find(names, "id");
    table->column[ROLE_RANK] = names_find(names, "proc");
    find_coordinates(names, table);
    const schema found = *table;
    TRY(names_override(self->from->options->columns, names, table, err));
    table->column[ROLE_END_TIME] = CROWDCUT_NONE;
    if (!schema_has(table, ROLE_ID) || !schema_has(table, ROLE_X) || !schema_has(table, ROLE_Y))
        return fail_at_line(
            err, self->line,
            "the columns '%.60s' need id, and x and y as x, xu, xs or xsu; add them "
            "to the dump command%s",
            header,
            schema_has(table, ROLE_Z) ? ", or put z in the place of one with --columns y=z" : "");
    show_axes(self, names, &found);
    if (isnan(self->step + self->count) || !self->has_box)
        return fail_at_line(err, self->line,
                            "TIMESTEP, NUMBER OF ATOMS and BOX BOUNDS must come before the atoms");
    if (self->box.leans && !schema_has(table, ROLE_Z))
        return fail_at_line(err, self->line,
                            "the box is tilted in z, so the columns '%.60s' need z too; add it to "
                            "the dump command",
                            header);
    if (self->box.tilted && (self->scaled[0] != self->scaled[1] ||
                             (self->box.leans && self->scaled[0] != self->scaled[2])))
        return fail_at_line(err, self->line,
                            "the box is tilted, so the columns '%.60s' must be all scaled or none",
                            header);
    self->from->has_z |= self->boxes.axis_of[2] != CROWDCUT_NONE;
    self->from->has_ranks |= schema_has(table, ROLE_RANK);
    self->from->has_weights |= schema_has(table, ROLE_WEIGHT);
    return CROWDCUT_OK;
}

static void unscale(const dump *self, row *atom)
{
    const double read[3] = {atom->x, atom->y, atom->z};
    for (int a = 0; a < 3; a++)
        if (self->scaled[a])
            atom->position[a] = lammps_box_length(&self->box, read, a);
}

static crowdcut_status keep_snapshot(dump *self, crowdcut_error *err)
{
    if (self->snapshots++ == 0) {
        self->first_step = self->step;
        self->first_time = self->time;
    } else if (self->step != self->first_step)
        self->time_per_step = (self->time - self->first_time) / (self->step - self->first_step);
    return box_series_add(&self->boxes, &self->box, self->step, self->rows, self->from, err);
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

static crowdcut_status end_snapshot(dump *self, crowdcut_error *err)
{
    if (self->step < self->last_step) {
        self->run++;
        self->goes_back |= !self->wanted_run;
        reading_begin_part(self->from);
    }
    const bool repeats = is_repeat(self);
    const bool wanted = !self->wanted_run || self->run == self->wanted_run;
    self->repeats += repeats && wanted;
    self->last_step = self->step;
    self->last_count = self->count;
    self->last_atom = self->rows->len > 0 ? rows_of(self->rows)->id : UINT64_MAX;
    if (wanted && !repeats)
        TRY(keep_snapshot(self, err));
    self->begun = self->has_box = false;
    self->step = self->count = self->time = NAN;
    g_array_set_size(self->rows, 0);
    return CROWDCUT_OK;
}

static crowdcut_status read_atoms(dump *self, crowdcut_error *err)
{
    for (;;) {
        TRY(take_parsed(self, err));
        if (self->rows->len >= self->count)
            break;
        span line;
        TRY(take_line(self, &line, err));
        if (span_starts_with(line, "ITEM:"))
            return fail_at_line(
                err, self->line,
                "the frame at step %.15g is incomplete, with %u of %.0f rows; remove "
                "it from the file",
                self->step, self->rows->len, self->count);
        row atom;
        bool is_row = false;
        const crowdcut_status parsed =
            parser_read(&self->parser, line, self->line, &atom, &is_row, err);
        if (self->ended && (!is_row || line_is_cut(self->cut_short, line, parsed, &self->parser)))
            return CROWDCUT_OK;
        TRY(parsed);
        if (is_row)
            g_array_append_val(self->rows, atom);
    }
    for (guint i = 0;
         i < self->rows->len && (self->scaled[0] || self->scaled[1] || self->scaled[2]); i++)
        unscale(self, &rows_of(self->rows)[i]);
    return end_snapshot(self, err);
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
        return fail_at_line(err, self->line,
                            "found '%.60s' where an ITEM: of an atom or custom dump belongs; check "
                            "the NUMBER OF ATOMS before it",
                            item);
    TRY(map_columns(self, span_trim(span_of(item + strlen(atoms))).at, err));
    start_ahead(self, item);
    return read_atoms(self, err);
}

static crowdcut_status read_file(dump *self, crowdcut_error *err)
{
    reading *from = self->from;
    TRY(input_start_text(&from->input, err));
    self->ended = self->begun = self->has_box = false;
    self->step = self->count = self->time = self->last_step = NAN;
    self->run = 1;
    self->line = 0;
    g_array_set_size(self->rows, 0);
    while (!self->ended) {
        span line;
        TRY(take_line(self, &line, err));
        self->begun |= line.size > 0;
        g_autofree char *item = g_strndup(line.at, line.size);
        if (!self->ended)
            TRY(read_item(self, item, err));
    }
    stop_ahead(self);
    if (self->begun && !isnan(self->step + self->count))
        return reading_truncated(from, err,
                                 "at line %" PRId64 ": the frame at step %.15g has %u of %.0f rows",
                                 from->input.line, self->step, self->rows->len, self->count);
    if (self->begun || from->input.cut_short)
        return reading_truncated(from, err, "at line %" PRId64, from->input.line);
    return CROWDCUT_OK;
}

static crowdcut_status finish(const dump *self, crowdcut_error *err)
{
    reading *from = self->from;
    if (self->wanted_run > self->run && self->snapshots == 0)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "--run is %d, but the steps start only %d time%s", self->wanted_run,
                             self->run, self->run > 1 ? "s" : "");
    if (self->repeats > 0 && self->repeats >= self->snapshots)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "%" PRId64 " of %" PRId64 " snapshots are duplicates, with the step "
                             "of the one before; give each its own TIMESTEP",
                             self->repeats, self->repeats + self->snapshots);
    from->stamps = STAMP_STEP;
    if (self->time_per_step > 0)
        from->stamps_per_second = 1 / (self->time_per_step * self->seconds_per_time);
    if (self->repeats > 0)
        reading_note(from, "left out %" PRId64 " snapshot%s with the same step as the one before",
                     self->repeats, self->repeats > 1 ? "s" : "");
    if (self->goes_back)
        reading_note(from, "the steps go back, as after a restart, and snapshots are put in order "
                           "of step; if the file holds several runs, --run 1 picks the first");
    box_series_finish(&self->boxes, from);
    lammps_log_consult(from, self->last_count);
    return CROWDCUT_OK;
}

/* Takes all files of a series, since they share the first box. */
static crowdcut_status read_files(dump *self, crowdcut_error *err)
{
    double run = 0;
    if (self->from->options->run)
        TRY(number_parse("--run", self->from->options->run, 1, INT_MAX, true, &run, err));
    self->wanted_run = (int)run;
    for (bool more = true; more;) {
        TRY(read_file(self, err));
        TRY(reading_next_file(self->from, &more, err));
    }
    return finish(self, err);
}

crowdcut_status read_lammps(reading *self, crowdcut_error *err)
{
    g_autoptr(GArray) rows = rows_new();
    dump state = {.from = self,
                  .parser = {.labels = self->labels},
                  .rows = rows,
                  .boxes = BOX_SERIES_START,
                  .seconds_per_time = NAN};
    const crowdcut_status status = read_files(&state, err);
    stop_ahead(&state);
    parser_clear(&state.parser);
    return status;
}
