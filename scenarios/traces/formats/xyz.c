/* XYZ: frames, each a count, a comment and a line for each atom. Extended XYZ fills the comment
 * with keys: Lattice, Origin and pbc give the box, and Properties the columns. */
#include <inttypes.h>

#include "partitioners/core/status.h"
#include "scenarios/traces/formats/formats.h"
#include "scenarios/traces/formats/lammps_box.h"
#include "scenarios/traces/ids.h"
#include "scenarios/traces/table/body.h"
#include "scenarios/traces/table/names.h"
#include "scenarios/traces/table/runs.h"
#include "scenarios/traces/tally.h"

typedef struct xyz {
    reading *from;
    parser parser;
    GArray *rows;
    box_series boxes;
    run_counter runs;
    int64_t frames;
    const char *stamp_key; /* NULL if frames are counted */

    /* The present frame. */
    char *comment;
    int64_t line; /* of the comment */
    guint count;
    double stamp;
    char *properties; /* from which the schema was made */
    lammps_box box;
    bool has_box;
} xyz;

/* What follows "key=" or "Key:", without quotes. The caller releases it with g_free. */
static char *value_of(const char *comment, const char *key)
{
    for (const char *at = comment; (at = strcasestr(at, key)); at++) {
        const char *value = at + strlen(key) + strspn(at + strlen(key), " \t");
        if ((at > comment && !strchr(" \t,", at[-1])) || (*value != '=' && *value != ':'))
            continue;
        value += 1 + strspn(value + 1, " \t");
        if (*value == '"' || *value == '\'' || *value == '{')
            return g_strndup(value + 1, strcspn(value + 1, "\"'}"));
        if (*value == '[') {
            const char *end = strstr(value, value[1] == '[' ? "]]" : "]");
            return g_strndup(value, end ? (size_t)(end - value) : 0);
        }
        return g_strndup(value, strcspn(value, " \t,"));
    }
    return NULL;
}

/* T and F count as 1 and 0. Leaves the values alone if the key is missing. */
static crowdcut_status read_values(const xyz *self, const char *key, int count, double *values,
                                   crowdcut_error *err)
{
    g_autofree char *text = value_of(self->comment, key);
    int found = 0;
    for (char *rest = text, *word; (word = strsep(&rest, " \t,[]"));) {
        const int truth = place_in_list("|f|false|t|true|", word);
        double value = truth > (int)strlen("|f|");
        if (*word && truth < 0 && !span_number(span_of(word), '.', &value))
            found = count + 1;
        if (*word && found++ < count)
            values[found - 1] = value;
    }
    if (!text || found == count)
        return CROWDCUT_OK;
    return fail_at_line(err, self->line, "%s needs %d value%s, with quotes round several", key,
                        count, count > 1 ? "s" : "");
}

static crowdcut_status read_box(xyz *self, crowdcut_error *err)
{
    double edges[9] = {NAN};
    double corner[3] = {0};
    double wraps[3] = {1, 1, 1};
    TRY(read_values(self, "Lattice", 9, edges, err));
    TRY(read_values(self, "Origin", 3, corner, err));
    TRY(read_values(self, "pbc", 3, wraps, err));
    if (isnan(edges[0]) || (self->frames > 0 && !self->has_box))
        return CROWDCUT_OK;
    double values[3][4];
    g_autoptr(GString) flags = g_string_new("abc origin");
    for (size_t k = 0; k < 3; k++) {
        memcpy(values[k], edges + 3 * k, 3 * sizeof *edges);
        values[k][3] = corner[k];
        g_string_append(flags, wraps[k] != 0 ? " pp" : " ff");
    }
    self->has_box = true;
    g_autofree char *place = g_strdup_printf("line %" PRId64, self->line);
    return fail_within(err, lammps_box_make(flags->str, values, &self->box, err), place);
}

static double stamp_under(const xyz *self, const char *key)
{
    double value = NAN;
    return read_values(self, key, 1, &value, NULL) == CROWDCUT_OK ? value : NAN;
}

/* As LAMMPS, CP2K, OVITO and QUIP write it, or else from the file's name in a series. */
static crowdcut_status read_stamp(xyz *self, crowdcut_error *err)
{
    static const struct {
        const char *key;
        stamp_kind kind;
    } keys[] = {{"timestep", STAMP_STEP}, {"step", STAMP_STEP}, {"i", STAMP_STEP},
                {"time", STAMP_TIME},     {"t", STAMP_TIME},    {"frame", STAMP_FRAME}};
    reading *from = self->from;
    for (size_t k = 0; k < G_N_ELEMENTS(keys) && self->frames == 0 && !self->stamp_key; k++)
        if (!isnan(stamp_under(self, keys[k].key))) {
            self->stamp_key = keys[k].key;
            from->stamps = keys[k].kind;
        }
    const double last = self->stamp;
    /* Some programs write the length of a step under such a key, or always 0. */
    if (self->stamp_key && self->frames == 1 && self->line > 2 &&
        stamp_under(self, self->stamp_key) == last) {
        self->stamp_key = NULL;
        from->stamps = STAMP_FRAME;
    }
    if (self->stamp_key)
        self->stamp = stamp_under(self, self->stamp_key);
    else if (self->line == 2 && from->file_stamp > last) {
        self->stamp = from->file_stamp;
        from->stamps = STAMP_STEP;
    } else {
        self->stamp = self->frames > 0 ? last + 1 : 0;
        from->stamps = STAMP_FRAME;
    }
    return isnan(self->stamp)
               ? fail_at_line(err, self->line, "this frame lacks the %s that the first has; add it",
                              self->stamp_key)
               : CROWDCUT_OK;
}

/* "species:S:1:pos:R:3" gives "species x y z". The caller releases it with g_free. */
static char *names_in(const char *properties)
{
    g_auto(GStrv) words = g_strsplit(properties, ":", -1);
    GString *names = g_string_new(NULL);
    for (char **at = words; at[0] && at[1] && at[2]; at += 3) {
        const int64_t count = MIN(g_ascii_strtoll(at[2], NULL, 10), CELLS_MAX);
        const bool is_position = place_in_list("|pos|position|positions|", *at) >= 0 && count <= 3;
        for (int k = 0; k < count; k++)
            if (is_position)
                g_string_append_printf(names, " %c", 'x' + k);
            else
                g_string_append_printf(names, count > 1 ? " %s_%d" : " %s%.0d", *at,
                                       count > 1 ? k + 1 : 0);
    }
    return g_string_free(names, FALSE);
}

/* Species repeat, so numbers that do not are ids. */
static bool starts_with_ids(const xyz *self)
{
    g_autoptr(GHashTable) seen = id_table_new(NULL);
    g_auto(cells) split = {0};
    span lines = input_peek_lines(&self->from->input);
    for (guint i = 0; i < self->count && lines.size > 0; i++)
        if (!cells_split(&split, span_take_line(&lines), ' ') || split.count < 4 ||
            span_id(split.at[0], '.') >= FIRST_TEXT_ID ||
            !g_hash_table_add(seen, ID_KEY(span_id(split.at[0], '.'))))
            return false;
    return self->count > 3;
}

static crowdcut_status map_columns(xyz *self, crowdcut_error *err)
{
    reading *from = self->from;
    const char *columns = from->options->columns;
    schema *table = &self->parser.schema;
    g_auto(cells) first = {0};
    span lines = input_peek_lines(&from->input);
    cells_split(&first, span_take_line(&lines), ' ');
    const bool flat = first.count == 3 && span_id(first.at[0], '.') >= FIRST_TEXT_ID &&
                      !span_number(first.at[0], '.', &(double){0});
    g_autofree char *text = names_are_listed(columns) ? g_strdelimit(g_strdup(columns), ",", ' ')
                            : *self->properties       ? names_in(self->properties)
                            : starts_with_ids(self)   ? g_strdup("id x y z")
                                                      : g_strdup(flat ? "_ x y" : "_ x y z");
    g_auto(cells) names = {0};
    cells_split(&names, span_of(text), ' ');
    *table = schema_blank(' ');
    table->is_listed = names_are_listed(columns);
    table->width = *self->properties && !table->is_listed ? names.count : first.count;
    table->column[ROLE_ID] = names_find_among(&names, "|id|ids|atomid|particleid|identifier|");
    table->column[ROLE_RANK] = names_find_among(&names, "|proc|rank|");
    table->column[ROLE_WEIGHT] = names_find_among(&names, "|weight|load|");
    table->column[ROLE_X] = names_find_among(&names, "|x|");
    table->column[ROLE_Y] = names_find_among(&names, "|y|");
    /* Z is the atomic number. */
    const int z = table->column[ROLE_Y] + 1;
    table->column[ROLE_Z] =
        z < MIN(names.count, CELLS_MAX) && names.at[z].size == 1 && *names.at[z].at == 'z'
            ? z
            : CROWDCUT_NONE;
    TRY(names_override(columns, &names, table, err));
    table->column[ROLE_END_TIME] = CROWDCUT_NONE;
    if (!schema_has(table, ROLE_X) || !schema_has(table, ROLE_Y) || names.count > table->width)
        return fail_at_line(err, self->line + 1,
                            "an atom of an XYZ file has a name, x, y and z, or the columns that "
                            "Properties lists with pos; list yours with --columns, as _,x,y");
    from->has_z |= schema_has(table, ROLE_Z);
    from->has_ranks |= schema_has(table, ROLE_RANK);
    from->has_weights |= schema_has(table, ROLE_WEIGHT);
    return CROWDCUT_OK;
}

static crowdcut_status read_comment(xyz *self, crowdcut_error *err)
{
    span line;
    TRY(input_take_line(&self->from->input, &line, err));
    line = span_trim(span_take_line(&line));
    g_free(self->comment);
    self->comment = g_strndup(line.at, line.size);
    self->line = self->from->input.line;
    g_autofree char *properties = value_of(self->comment, "Properties");
    if (self->count > 0 && input_peek_lines(&self->from->input).size > 0 &&
        g_strcmp0(properties ? properties : "", self->properties) != 0) {
        g_free(self->properties);
        self->properties = g_strdup(properties ? properties : "");
        TRY(map_columns(self, err));
    }
    return CROWDCUT_OK;
}

/* Stops early where the file breaks off. */
static crowdcut_status read_atoms(xyz *self, crowdcut_error *err)
{
    input *in = &self->from->input;
    for (g_array_set_size(self->rows, 0); self->rows->len < self->count;) {
        span line;
        TRY(input_take_line(in, &line, err));
        if (line.size == 0)
            return CROWDCUT_OK;
        row atom;
        bool is_row = false;
        self->parser.place = self->rows->len;
        const crowdcut_status parsed =
            parser_read(&self->parser, span_take_line(&(span){line.at, line.size}), in->line, &atom,
                        &is_row, err);
        if (is_row && line_is_cut(in->cut_short, line, parsed, &self->parser))
            return CROWDCUT_OK;
        if (parsed != CROWDCUT_OK && self->parser.cells.count == 1)
            return fail_at_line(err, in->line,
                                "the frame before has %u of %u atoms; remove it from the file",
                                self->rows->len, self->count);
        TRY(parsed);
        if (is_row)
            g_array_append_val(self->rows, atom);
    }
    return CROWDCUT_OK;
}

static crowdcut_status keep_frame(xyz *self, crowdcut_error *err)
{
    reading *from = self->from;
    const double last = self->stamp;
    TRY(read_box(self, err));
    TRY(read_stamp(self, err));
    self->runs.count += self->frames++ == 0 || self->stamp < last;
    if (self->runs.wanted > 0 && self->runs.count != self->runs.wanted)
        return CROWDCUT_OK;
    if (self->stamp < last && self->line > 2 && self->runs.wanted == 0) {
        reading_begin_part(from);
        reading_note(from, "the frames go back in time, as after a restart, and are put in order; "
                           "if the file holds several runs, --run 1 picks the first");
    }
    extent atoms = EMPTY_EXTENT;
    for (row *at = rows_of(self->rows); at < rows_of(self->rows) + self->count; at++) {
        at->stamp = self->stamp;
        if (!isnan(at->x))
            extent_include(&atoms, at->position);
    }
    if (!self->has_box) {
        g_array_append_vals(self->rows, &(row){self->stamp, .x = NAN}, 1);
        return reading_add(from, rows_of(self->rows), self->rows->len, err);
    }
    /* Where it does not wrap, a lattice need not hold the atoms. */
    self->boxes.bounds = extent_union(self->boxes.bounds, atoms);
    return box_series_add(&self->boxes, &self->box, self->stamp, self->rows, from, err);
}

static crowdcut_status read_count(xyz *self, span line, crowdcut_error *err)
{
    const uint64_t count = span_id(line, '.');
    const int64_t number = self->from->input.line;
    if (count > FRAME_MAX_AGENTS)
        return fail_at_line(err, number,
                            "found '%.*s' where an XYZ frame starts with its number of atoms, at "
                            "most %d; check the number before it, or give --format csv for a table",
                            SPAN_SHOWN(line), FRAME_MAX_AGENTS);
    if (count < self->count && !schema_has(&self->parser.schema, ROLE_ID))
        return fail_at_line(err, number,
                            "the atoms fall from %u to %" PRIu64 ", so a line's place no longer "
                            "tells which it is; write ids, as by Properties=species:S:1:pos:R:3:"
                            "id:I:1, or name their column with --columns, as _,x,y,z,id",
                            self->count, count);
    self->count = (guint)count;
    return CROWDCUT_OK;
}

static crowdcut_status read_file(xyz *self, crowdcut_error *err)
{
    input *in = &self->from->input;
    TRY(input_start_text(in, err));
    for (span line;;) {
        TRY(input_take_line(in, &line, err));
        const bool is_whole = line.size > 0 && line.at[line.size - 1] == '\n';
        const span count = span_trim(span_take_line(&line));
        if (count.size == 0 && is_whole)
            continue;
        if (!is_whole)
            return count.size > 0 || in->cut_short
                       ? reading_truncated(self->from, err, "at line %" PRId64, in->line)
                       : CROWDCUT_OK;
        TRY(read_count(self, count, err));
        TRY(read_comment(self, err));
        TRY(read_atoms(self, err));
        if (self->rows->len < self->count)
            return reading_truncated(self->from, err,
                                     "at line %" PRId64 ": its last frame has %u of %u atoms",
                                     in->line, self->rows->len, self->count);
        TRY(keep_frame(self, err));
    }
}

/* Takes all files of a series, since they share the first box. */
static crowdcut_status read_files(xyz *self, crowdcut_error *err)
{
    TRY(runs_start(self->from, &self->parser.schema, &self->runs, err));
    for (bool more = true; more;) {
        TRY(read_file(self, err));
        TRY(reading_next_file(self->from, &more, err));
    }
    if (self->boxes.count > 0)
        box_series_finish(&self->boxes, self->from);
    return runs_check_count(&self->runs, err);
}

crowdcut_status read_xyz(reading *self, crowdcut_error *err)
{
    g_autoptr(GArray) rows = rows_new();
    xyz state = {.from = self,
                 .parser = {.schema = schema_blank(' '), .labels = self->labels},
                 .rows = rows,
                 .boxes = BOX_SERIES_START,
                 .stamp = -INFINITY};
    const crowdcut_status status = read_files(&state, err);
    parser_clear(&state.parser);
    g_free(state.comment);
    g_free(state.properties);
    return status;
}
