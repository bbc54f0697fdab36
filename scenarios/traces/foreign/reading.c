#include "scenarios/traces/foreign/reading.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "partitioners/core/status.h"
#include "scenarios/traces/ids.h"

enum { LINE_BITS = 40 };

/* Formats the arguments that follow `last` into a new string. */
#define FORMAT_ARGUMENTS(text, last)                                                               \
    va_list arguments;                                                                             \
    va_start(arguments, last);                                                                     \
    g_autofree char *text = g_strdup_vprintf(last, arguments); /* NOLINT(*-parentheses) */         \
    va_end(arguments)

static part *last_part(const reading *self)
{
    return &g_array_index(self->parts, part, self->parts->len - 1);
}

part *reading_part_of(const reading *self, int64_t line)
{
    return &g_array_index(self->parts, part, line >> LINE_BITS);
}

void reading_begin_part(reading *self)
{
    if (self->parts->len > 0)
        last_part(self)->end_stamp = self->end_stamp;
    g_array_append_vals(self->parts, &(part){self->name, INFINITY, -INFINITY, INFINITY, false}, 1);
    self->last_stamp = -INFINITY;
    self->end_stamp = INFINITY;
}

static void *open_next(void *context)
{
    reading *self = context;
    self->next_status =
        input_open(&self->next_input, self->files[self->file_index + 1], &self->next_err);
    return NULL;
}

/* Turns to the file at this index, which the opener must not see change. */
static crowdcut_status open_file(reading *self, size_t index, crowdcut_error *err)
{
    const bool is_open = self->opener != NULL;
    g_clear_pointer(&self->opener, g_thread_join);
    self->file_index = index;
    self->name = self->files[self->file_index];
    self->file_stamp = filename_step(self->name, self->fields);
    reading_begin_part(self);
    crowdcut_status status = CROWDCUT_OK;
    if (is_open) {
        self->input = self->next_input;
        if (self->next_status != CROWDCUT_OK)
            status = crowdcut_fail(err, self->next_status, "%s", self->next_err.message);
    } else
        status = input_open(&self->input, self->name, err);
    if (self->files[self->file_index + 1] && self->options->threads > 1)
        self->opener = g_thread_try_new("opener", open_next, self, NULL);
    return status;
}

crowdcut_status reading_next_file(reading *self, bool *more, crowdcut_error *err)
{
    *more = self->files[self->file_index + 1] != NULL;
    if (!*more)
        return CROWDCUT_OK;
    input_close(&self->input);
    const crowdcut_status status = open_file(self, self->file_index + 1, err);
    struct stat file;
    if (status == CROWDCUT_OK || stat(self->name, &file) != 0 || file.st_size > 0)
        return status;
    TRY(reading_truncated(self, err, "to nothing"));
    return reading_next_file(self, more, err);
}

crowdcut_status reading_open(reading *self, const char *name, const source_options *options,
                             crowdcut_error *err)
{
    g_auto(GStrv) names = series_files(name);
    const char *const *files = (const char *const *)names;
    return reading_open_files(self, files, filenames_numbering(files), options, err);
}

crowdcut_status reading_open_files(reading *self, const char *const *files, numbering fields,
                                   const source_options *options, crowdcut_error *err)
{
    *self = (reading){
        .files = g_strdupv((char **)files),
        .fields = fields,
        .options = options,
        .line_word = "line",
        .stamps_per_second = NAN,
        .labels = id_table_new(g_free),
        .roads = id_table_new(g_free),
        .real_ids = id_table_new(NULL),
        .as_read = {.extent = EMPTY_EXTENT},
        .notes = g_ptr_array_new_with_free_func(g_free),
        .spool = spool_create(),
        .extent = EMPTY_EXTENT,
        .per_unit = 1,
        .z_per_unit = 1,
        .boxes = g_hash_table_new_full(g_double_hash, g_double_equal, g_free, g_free),
        .parts = g_array_new(FALSE, FALSE, sizeof(part)),
        .first_stamp = INFINITY,
        .highest_stamp = -INFINITY,
    };
    self->name = self->files[0];
    if (options->unit)
        TRY(length_unit_of_option(options->unit, &self->unit, err));
    return open_file(self, 0, err);
}

void reading_close(reading *self)
{
    if (self->opener) {
        g_clear_pointer(&self->opener, g_thread_join);
        input_close(&self->next_input);
    }
    input_close(&self->input);
    g_clear_pointer(&self->ground, ground_destroy);
    g_clear_pointer(&self->labels, g_hash_table_unref);
    g_clear_pointer(&self->roads, g_hash_table_unref);
    g_clear_pointer(&self->real_ids, g_hash_table_unref);
    g_clear_pointer(&self->id_advice, g_free);
    g_clear_pointer(&self->notes, g_ptr_array_unref);
    g_clear_pointer(&self->boxes, g_hash_table_unref);
    g_clear_pointer(&self->parts, g_array_unref);
    g_clear_pointer(&self->files, g_strfreev);
    spread_clear(&self->spread);
    g_clear_pointer(&self->spool, spool_destroy);
}

void reading_note(reading *self, const char *format, ...)
{
    FORMAT_ARGUMENTS(note, format);
    if (!g_ptr_array_find_with_equal_func(self->notes, note, g_str_equal, NULL))
        g_ptr_array_add(self->notes, g_steal_pointer(&note));
}

crowdcut_status fail_at_line(crowdcut_error *err, int64_t line, const char *format, ...)
{
    FORMAT_ARGUMENTS(problem, format);
    return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "line %" PRId64 ": %s", line, problem);
}

crowdcut_status reading_truncated(reading *self, crowdcut_error *err, const char *where, ...)
{
    FORMAT_ARGUMENTS(place, where);
    if (!self->options->allow_truncated)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "the file is truncated %s; --allow-truncated keeps the whole frames",
                             place);
    reading_note(self, "%s is truncated %s", self->files[1] ? self->name : "the file", place);
    return CROWDCUT_OK;
}

void reading_state_unit(reading *self, const length_unit *unit)
{
    if (unit && self->unit && unit != self->unit)
        reading_note(self, "--unit is not used, since the file's positions are in %s", unit->name);
    self->unit = unit ? unit : self->unit;
    self->unit_is_stated |= unit != NULL;
}

/* Whole, but for the rounding of the few operations that made it. Adding 1.5 * 2^52 rounds. */
static inline bool is_whole(double value)
{
    const double size = fabs(value);
    return size >= 1e15 || fabs(size - (size + 0x1.8p52 - 0x1.8p52)) <= 1e-15 * size;
}

static crowdcut_status fail_limits(const reading *self, const row *at, crowdcut_error *err)
{
    g_autofree char *z = self->has_z ? g_strdup_printf(", %g", at->z) : g_strdup("");
    g_autofree char *line = reading_spell_lines(self, &(line_list){1, {at->line}});
    return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                         "%s: position %g, %g%s at %g is past the limits, which are %g for lengths "
                         "and %g for times; write a missing position as nan, or use a larger unit",
                         line, at->x, at->y, z, at->stamp, READING_MAX_LENGTH, READING_MAX_STAMP);
}

crowdcut_status reading_check_lengths(const reading *self, crowdcut_error *err)
{
    const double per_metre = self->unit ? self->unit->per_metre : 1;
    const extent limits = extent_grown((extent){0}, READING_MAX_LENGTH / per_metre);
    return extent_holds(&limits, &self->extent) ? CROWDCUT_OK
                                                : fail_limits(self, &self->too_far, err);
}

/* Leaves room to compute with the position until it is judged. */
static void keep_too_far(reading *self, row *at)
{
    if (self->too_far.line == 0)
        self->too_far = *at;
    for (int a = 0; a < 3; a++)
        at->position[a] = CLAMP(at->position[a], -1e100, 1e100);
}

static void observe_stamps(reading *self, const row *rows, size_t count)
{
    part *own = last_part(self);
    double last = self->last_stamp;
    double least = own->first_stamp;
    double most = own->last_stamp;
    for (size_t i = 0; i < count; i++) {
        last = rows[i].stamp >= last ? rows[i].stamp : INFINITY;
        least = MIN(least, rows[i].stamp);
        most = MAX(most, rows[i].stamp);
    }
    self->last_stamp = last;
    self->first_stamp = fmin(self->first_stamp, own->first_stamp = least);
    self->highest_stamp = fmax(self->highest_stamp, own->last_stamp = most);
}

crowdcut_status reading_add(reading *self, row *rows, size_t count, crowdcut_error *err)
{
    const double per_metre = self->unit ? self->unit->per_metre : 1;
    const int64_t part_bits = (int64_t)(self->parts->len - 1) << LINE_BITS;
    const double file_rank = self->has_ranks ? NAN : filename_number(self->name, self->fields.rank);
    const bool has_z =
        self->has_z && (!self->z_is_height || source_dimensions_asked(self->options) == 3);
    double per_unit = self->per_unit;
    extent box = self->extent; /* a copy stays in registers */
    for (row *at = rows; at < rows + count; at++) {
        at->z = has_z ? at->z : 0;
        at->line |= at->line > 0 ? part_bits : 0;
        if (fabs(at->stamp) > READING_MAX_STAMP)
            return fail_limits(self, at, err);
        if (fabs(at->x) > READING_MAX_LENGTH || fabs(at->y) > READING_MAX_LENGTH ||
            fabs(at->z) > READING_MAX_LENGTH)
            keep_too_far(self, at);
        if (isnan(at->x + at->y + at->z)) {
            at->x = NAN;
            if (at->line > 0)
                line_list_add(&self->missing, at->line);
            continue;
        }
        for (int a = 0; a < 3 && per_metre != 1; a++)
            at->position[a] /= per_metre;
        if (!isnan(file_rank))
            at->rank = (int)file_rank;
        reading_observe(self, &box, at);
        while (per_unit < 1e22 && !(is_whole(at->x * per_unit) && is_whole(at->y * per_unit)))
            per_unit *= 10;
        while (has_z && self->z_per_unit < 1e22 && !is_whole(at->z * self->z_per_unit))
            self->z_per_unit *= 10;
    }
    self->per_unit = per_unit;
    self->extent = box;
    observe_stamps(self, rows, count);
    if (self->has_weights)
        weights_observe(&self->weights, rows, count);
    return spool_add(self->spool, rows, count, err);
}

char *reading_spell_id(const reading *self, uint64_t id)
{
    const char *label = g_hash_table_lookup(self->labels, ID_KEY(id));
    return label ? g_strdup(label) : g_strdup_printf("%" PRIu64, id);
}

char *reading_spell_lines(const reading *self, const line_list *lines)
{
    const int64_t shown = MIN(lines->count, (int64_t)G_N_ELEMENTS(lines->first));
    GString *text = g_string_new(self->line_word);
    g_string_append(text, lines->count > 1 ? "s" : "");
    for (int64_t i = 0; i < shown; i++) {
        const char *joint = i + 1 == lines->count ? " and " : ", ";
        g_string_append_printf(text, "%s%" PRId64, i == 0 ? " " : joint,
                               lines->first[i] & ((INT64_C(1) << LINE_BITS) - 1));
        if (self->files[1])
            g_string_append_printf(text, " of %s", reading_part_of(self, lines->first[i])->file);
    }
    return g_string_free(g_string_append(text, shown < lines->count ? ", ..." : ""), FALSE);
}
