#include "scenarios/traces/foreign/reading.h"

#include <inttypes.h>

#include "partitioners/core/status.h"
#include "scenarios/traces/ids.h"
#include "scenarios/traces/tally.h"

/* Formats the arguments that follow `last` into a new string. */
#define FORMAT_ARGUMENTS(text, last)                                                               \
    va_list arguments;                                                                             \
    va_start(arguments, last);                                                                     \
    g_autofree char *text = g_strdup_vprintf(last, arguments); /* NOLINT(*-parentheses) */         \
    va_end(arguments)

crowdcut_status reading_open(reading *self, const char *name, const source_options *options,
                             crowdcut_error *err)
{
    *self = (reading){
        .name = name,
        .options = options,
        .file_stamp = NAN,
        .line_word = "line",
        .stamps_per_second = NAN,
        .labels = id_table_new(g_free),
        .real_ids = id_table_new(NULL),
        .as_read = {.extent = EMPTY_EXTENT},
        .notes = g_ptr_array_new_with_free_func(g_free),
        .spool = spool_create(),
        .extent = EMPTY_EXTENT,
        .per_unit = 1,
        .last_stamp = -INFINITY,
        .end_stamp = INFINITY,
    };
    if (options->unit)
        TRY(length_unit_of_option(options->unit, &self->unit, err));
    return input_open(&self->input, name, err);
}

void reading_close(reading *self)
{
    input_close(&self->input);
    g_clear_pointer(&self->ground, ground_destroy);
    g_clear_pointer(&self->labels, g_hash_table_unref);
    g_clear_pointer(&self->real_ids, g_hash_table_unref);
    g_clear_pointer(&self->id_advice, g_free);
    g_clear_pointer(&self->notes, g_ptr_array_unref);
    g_clear_pointer(&self->spool, spool_destroy);
}

void reading_note(reading *self, const char *format, ...)
{
    FORMAT_ARGUMENTS(note, format);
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
    reading_note(self, "the file is truncated %s", place);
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

crowdcut_status reading_add(reading *self, row *rows, size_t count, crowdcut_error *err)
{
    const double per_metre = self->unit ? self->unit->per_metre : 1;
    extent box = self->extent;
    double per_unit = self->per_unit;
    double last_stamp = self->last_stamp;
    for (size_t i = 0; i < count; i++) {
        row *at = &rows[i];
        if (fabs(at->x) > READING_MAX_LENGTH || fabs(at->y) > READING_MAX_LENGTH ||
            fabs(at->stamp) > READING_MAX_STAMP)
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "%s %" PRId64 ": position %g, %g at %g is past the limits, which "
                                 "are %g for lengths and %g for times",
                                 self->line_word, at->line, at->x, at->y, at->stamp,
                                 READING_MAX_LENGTH, READING_MAX_STAMP);
        last_stamp = at->stamp >= last_stamp ? at->stamp : INFINITY;
        if (isnan(at->x) || isnan(at->y)) {
            at->x = NAN;
            if (at->line > 0 && self->missing++ < (int64_t)G_N_ELEMENTS(self->missing_lines))
                self->missing_lines[self->missing - 1] = at->line;
            continue;
        }
        if (per_metre != 1) {
            at->x /= per_metre;
            at->y /= per_metre;
        }
        extent_add(&box, at->x, at->y);
        while (per_unit < 1e22 && !(is_whole(at->x * per_unit) && is_whole(at->y * per_unit)))
            per_unit *= 10;
    }
    self->extent = box;
    self->per_unit = per_unit;
    self->last_stamp = last_stamp;
    if (self->has_weights)
        weights_observe(&self->weights, rows, count);
    return spool_add(self->spool, rows, count, err);
}

char *reading_spell_id(const reading *self, uint64_t id)
{
    const char *label = g_hash_table_lookup(self->labels, ID_KEY(id));
    return label ? g_strdup(label) : g_strdup_printf("%" PRIu64, id);
}

static crowdcut_status fail_duplicate(const reading *self, const row *a, const row *b,
                                      crowdcut_error *err)
{
    static const char *const places[] = {"in frame", "at step", "at time"};
    g_autofree char *id = reading_spell_id(self, a->id);
    return crowdcut_fail(
        err, CROWDCUT_ERR_INPUT, "duplicate id %s %s %.15g, on %ss %" PRId64 " and %" PRId64 "; %s",
        id, places[self->stamps], a->stamp, self->line_word, MIN(a->line, b->line),
        MAX(a->line, b->line),
        self->id_advice
            ? self->id_advice
            : "remove one, give each agent its own id, or split a file that holds several runs");
}

crowdcut_status reading_take_frame(reading *self, GArray *rows, double *stamp, crowdcut_error *err)
{
    TRY(spool_take_frame(self->spool, rows, err));
    row *at = rows_of(rows);
    *stamp = rows->len > 0 && at->stamp < self->end_stamp ? at->stamp : INFINITY;
    guint present = 0;
    for (guint i = 0; i < rows->len && *stamp < INFINITY; i++)
        if (!isnan(at[i].x) && present++ < i)
            at[present - 1] = at[i];
    g_array_set_size(rows, present);
    for (guint i = 0; i < present && g_hash_table_size(self->real_ids) > 0; i++)
        at[i].id = GPOINTER_TO_SIZE(g_hash_table_lookup(self->real_ids, ID_KEY(at[i].id)));
    rows_sort(rows, BY_ID);
    for (guint i = 1; i < present; i++)
        if (at[i].id == at[i - 1].id)
            return fail_duplicate(self, &at[i - 1], &at[i], err);
    return CROWDCUT_OK;
}
