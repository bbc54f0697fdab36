#include "scenarios/traces/foreign/import.h"

#include "partitioners/core/status.h"
#include "scenarios/scenario.h"
#include "scenarios/traces/foreign/axes.h"
#include "scenarios/traces/foreign/cache.h"
#include "scenarios/traces/foreign/convert.h"
#include "scenarios/traces/foreign/kinds.h"
#include "scenarios/traces/foreign/midnight.h"
#include "scenarios/traces/foreign/strays.h"
#include "scenarios/traces/formats/formats.h"
#include "scenarios/traces/formats/lammps_log.h"
#include "scenarios/traces/native/chunks.h"

enum { MAX_IDS_COMPARED = 20000 };

typedef struct format {
    const char *name;
    const char *pattern; /* matches the start of its files; NULL for tables */
    crowdcut_status (*read)(reading *self, crowdcut_error *err);
} format;

static const format FORMATS[] = {
    {"jupedsim", "\\ASQLite format 3", read_jupedsim},
    {"lammps", "(?im)^(\\xef\\xbb\\xbf)? *ITEM: (TIME|UNITS)", read_lammps},
    {"sumo", "\\A(\\xef\\xbb\\xbf)?\\s*<", read_sumo},
    /* A count, a comment that is no table's header, and a name with a number after it. */
    {"xyz",
     "(?i)\\A(\\xef\\xbb\\xbf)?\\s*\\d+[ "
     "\\t]*\\n++(?![^\\n=]*\\bid\\b[^\\n=]*\\bx\\b)([^\\n]*\\n+)?"
     "[ \\t]*[^\\s,;]+[ \\t]+[-+]?[\\d.]",
     read_xyz},
    {"csv", NULL, read_table},
    {"eth", NULL, read_table},
    {"obsmat", NULL, read_table},
    {"petrack", NULL, read_table},
    {"vadere", NULL, read_table},
};

/* Also takes the longer names that `info` shows, such as sumo-fcd. */
static crowdcut_status format_named(const char *name, const format **out, crowdcut_error *err)
{
    g_autofree char *family = g_ascii_strdown(name, (gssize)strcspn(name, "-"));
    const char *known[G_N_ELEMENTS(FORMATS)];
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++) {
        *out = &FORMATS[i];
        known[i] = FORMATS[i].name;
        if (g_str_equal(family, known[i]))
            return CROWDCUT_OK;
    }
    return fail_unknown(err, "format", name, known, G_N_ELEMENTS(known));
}

static const format *format_of(span head)
{
    g_autofree char *start = g_strdelimit(g_strndup(head.at, MIN(head.size, 4096)), "\r", '\n');
    const format *found = FORMATS;
    while (found->pattern && !g_regex_match_simple(found->pattern, start, G_REGEX_RAW, 0))
        found++;
    return found;
}

/* Ids are compared byte by byte, which may part an agent whose name was typed in two ways. */
static void note_similar_ids(reading *self)
{
    if (g_hash_table_size(self->labels) > MAX_IDS_COMPARED)
        return;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GList) labels =
        g_list_sort(g_hash_table_get_values(self->labels), (GCompareFunc)strcmp);
    for (const GList *label = labels; label; label = label->next) {
        g_autofree char *valid = g_utf8_make_valid(label->data, -1);
        g_autofree char *normal = g_utf8_normalize(valid, -1, G_NORMALIZE_ALL);
        g_autofree char *key = g_utf8_casefold(normal, -1);
        const char *twin = g_hash_table_lookup(seen, key);
        if (twin) {
            reading_note(self, "the ids '%.40s' and '%.40s' look alike, but count as two agents",
                         twin, valid);
            return;
        }
        g_hash_table_insert(seen, g_steal_pointer(&key), label->data);
    }
}

static void note_omissions(reading *self)
{
    if (self->missing.count > 0) {
        g_autofree char *lines = reading_spell_lines(self, &self->missing);
        reading_note(self, "left out %" G_GINT64_FORMAT " row%s without a position (%s)",
                     self->missing.count, self->missing.count > 1 ? "s" : "", lines);
    }
    if (!self->unit)
        reading_note(self, "the unit of length is not stated, so lengths stay in the file's own; "
                           "--unit gives it");
    if (self->options->weight && !self->takes_kinds)
        reading_note(self, "--weight is not used, since only SUMO files have kinds of agents");
}

/* A table has no row for a frame in which nobody is present. */
static crowdcut_status add_empty_frames(reading *self, crowdcut_error *err)
{
    if (self->options->frame_count > 0 && self->stamps != STAMP_FRAME)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "--frame-count needs frame numbers, and this file has times or steps");
    for (int64_t number = 0; number < self->options->frame_count; number++)
        TRY(reading_add(self, &(row){(double)number, .x = NAN}, 1, err));
    return CROWDCUT_OK;
}

/* Our own formats come this way when they are compressed or piped. */
static bool is_own_format(span head)
{
    return chunks_recognise(head.at, head.size) ||
           scenario_recognises(head.at, MIN(head.size, 1 << 14));
}

crowdcut_status import_rows(reading *self, crowdcut_error *err)
{
    const format *first = format_of(self->input.unread);
    const format *chosen = first;
    if (self->options->format)
        TRY(format_named(self->options->format, &chosen, err));
    for (bool more = true; more;) {
        if (is_own_format(self->input.unread) || format_of(self->input.unread) != first)
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "only other programs' files of one format make a series; name "
                                 "this file alone");
        self->format = chosen->name;
        TRY(chosen->read(self, err));
        TRY(reading_next_file(self, &more, err));
    }
    if (self->takes_kinds)
        kinds_name_agents(self);
    return CROWDCUT_OK;
}

/* Files numbered from 0 that all start together were written by the ranks. */
static void note_series(reading *self)
{
    guint at_start = 0;
    for (guint p = 0; p < self->parts->len; p++) {
        const part *each = &g_array_index(self->parts, part, p);
        at_start += each->first_stamp == self->first_stamp;
    }
    const bool names_ranks = !self->has_ranks && self->fields.rank >= 0 && at_start > 1;
    self->has_ranks |= names_ranks;
    if (self->files[1])
        reading_note(self, "%u files are joined, from %s to %s%s", g_strv_length(self->files),
                     self->files[0], self->name,
                     names_ranks ? ", and the number in a name is taken as its agents' rank" : "");
}

static crowdcut_status convert(reading *self, const char *trace_path, crowdcut_error *err)
{
    if (self->extent.xmin > self->extent.xmax)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "the file holds no positions");
    note_series(self);
    TRY(add_empty_frames(self, err));
    if (!self->options->verbatim) {
        TRY(midnight_unwrap(self, err));
        TRY(strays_mend(self, err));
        TRY(axes_find_degrees(self, err));
    }
    TRY(reading_check_lengths(self, err));
    axes_settle_dimensions(self);
    note_omissions(self);
    note_similar_ids(self);
    return convert_reading(self, trace_path, err);
}

static const char *shown(const char *name)
{
    return g_str_equal(name, "-") ? "standard input" : name;
}

crowdcut_status import_trace(const char *name, const source_options *options,
                             const char *trace_path, crowdcut_error *err)
{
    g_auto(reading) self = {0};
    crowdcut_status status = reading_open(&self, name, options, err);
    if (status == CROWDCUT_OK && !self.files[1] && is_own_format(self.input.unread))
        return fail_within(err, input_copy(&self.input, trace_path, err), shown(name));
    TRY(fail_within(err, status, shown(self.name)));
    const bool reads_logs = options->format || format_of(self.input.unread)->read == read_lammps;
    g_autofree char *logs =
        reads_logs ? lammps_log_survey(self.files[g_strv_length(self.files) - 1]) : NULL;
    g_auto(import_cache) cache = {0};
    if (cache_fetch(&cache, &self, logs ? logs : "", trace_path))
        return CROWDCUT_OK;
    status = import_rows(&self, err);
    TRY(fail_within(err, status, shown(self.name)));
    TRY(fail_within(err, convert(&self, trace_path, err), shown(name)));
    cache_store(&cache, &self, trace_path);
    return CROWDCUT_OK;
}
