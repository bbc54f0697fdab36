#include "scenarios/traces/foreign/import.h"

#include "partitioners/core/status.h"
#include "scenarios/scenario.h"
#include "scenarios/traces/foreign/convert.h"
#include "scenarios/traces/foreign/kinds.h"
#include "scenarios/traces/formats/formats.h"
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
    if (self->missing > 0) {
        const int64_t shown = MIN(self->missing, (int64_t)G_N_ELEMENTS(self->missing_lines));
        g_autoptr(GString) lines = g_string_new(NULL);
        for (int64_t i = 0; i < shown; i++)
            g_string_append_printf(lines, "%s%" G_GINT64_FORMAT,
                                   i == 0                   ? ""
                                   : i + 1 == self->missing ? " and "
                                                            : ", ",
                                   self->missing_lines[i]);
        const char *plural = self->missing > 1 ? "s" : "";
        reading_note(self, "left out %" G_GINT64_FORMAT " row%s without a position (%s%s %s%s)",
                     self->missing, plural, self->line_word, plural, lines->str,
                     shown < self->missing ? ", ..." : "");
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

static crowdcut_status import(const char *name, const source_options *options,
                              const char *trace_path, crowdcut_error *err)
{
    g_auto(reading) self = {0};
    TRY(reading_open(&self, name, options, err));
    /* Our own formats come this way when they are compressed or piped. */
    const span head = self.input.unread;
    if (chunks_recognise(head.at, head.size) ||
        scenario_recognises(head.at, MIN(head.size, 1 << 14)))
        return input_copy(&self.input, trace_path, err);
    const format *chosen = format_of(head);
    if (options->format)
        TRY(format_named(options->format, &chosen, err));
    self.format = chosen->name;
    TRY(chosen->read(&self, err));
    if (self.extent.xmin > self.extent.xmax)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "the file holds no positions");
    if (self.takes_kinds)
        kinds_name_agents(&self);
    TRY(add_empty_frames(&self, err));
    note_omissions(&self);
    note_similar_ids(&self);
    return convert_reading(&self, trace_path, err);
}

crowdcut_status import_trace(const char *name, const source_options *options,
                             const char *trace_path, crowdcut_error *err)
{
    return fail_within(err, import(name, options, trace_path, err),
                       g_str_equal(name, "-") ? "standard input" : name);
}
