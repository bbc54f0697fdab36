/* SUMO's floating-car data: <fcd-export>, <timestep>s, and vehicles, persons and containers. */
#include <inttypes.h>
#include <math.h>

#include "partitioners/core/status.h"
#include "scenarios/traces/foreign/kinds.h"
#include "scenarios/traces/formats/formats.h"
#include "scenarios/traces/formats/sumo_lines.h"
#include "scenarios/traces/text/xml.h"

typedef struct fcd {
    xml_reader xml;
    reading *from;
    float weight[KINDS];
    GArray *rows; /* of the open timestep */
    char *time;   /* of the open timestep, as written, or NULL */
    double stamp;
    sumo_claim claim;
} fcd;

static crowdcut_status read_coordinate(const fcd *self, const char **attributes, const char *name,
                                       double *value)
{
    const char *text = xml_attribute(attributes, name);
    if (text && span_number(span_of(text), '.', value))
        return CROWDCUT_OK;
    *value = NAN;
    if (!text || span_is_missing(span_of(text)))
        return CROWDCUT_OK;
    return fail_at_line(self->xml.err, xml_line(&self->xml), "%s is '%.60s', which is not a number",
                        name, text);
}

static crowdcut_status add_agent(fcd *self, int kind, const char **attributes)
{
    const char *name = xml_attribute(attributes, "id");
    row next = {self->stamp, .line = xml_line(&self->xml), self->weight[kind], CROWDCUT_NONE};
    if (!name || !self->time || self->rows->len > FRAME_MAX_AGENTS)
        return fail_at_line(self->xml.err, next.line,
                            "a <%s> needs an id, and a <timestep> round it", KIND_NAMES[kind]);
    TRY(read_coordinate(self, attributes, "x", &next.x));
    TRY(read_coordinate(self, attributes, "y", &next.y));
    if (xml_attribute(attributes, "z") && !isnan(next.x)) {
        TRY(read_coordinate(self, attributes, "z", &next.z));
        next.z = isnan(next.z) ? 0 : next.z;
        self->from->has_z = true;
    }
    next.id = kinds_id(self->from->labels, kind, span_of(name));
    const char *lane = xml_attribute(attributes, "lane");
    const char *edge = xml_attribute(attributes, "edge");
    next.road = sumo_road(self->from->roads, span_of(lane ? lane : ""), span_of(edge ? edge : ""));
    g_array_append_val(self->rows, next);
    return CROWDCUT_OK;
}

static crowdcut_status open_element(xml_reader *xml, const char *name, const char **attributes)
{
    fcd *self = (fcd *)xml;
    if (xml->depth == 1 && strcmp(name, "fcd-export") != 0)
        return fail_at_line(self->xml.err, xml_line(&self->xml),
                            "this XML starts with <%.60s>, but a scenario file has <scenario>, and "
                            "SUMO's --fcd-output has <fcd-export>",
                            name);
    for (int kind = 0; kind < KINDS; kind++)
        if (strcmp(name, KIND_NAMES[kind]) == 0)
            return add_agent(self, kind, attributes);
    if (xml->depth != 2 || strcmp(name, "timestep") != 0)
        return CROWDCUT_OK;
    const char *time = xml_attribute(attributes, "time");
    if (!time || !span_seconds(span_of(time), '.', &self->stamp))
        return fail_at_line(self->xml.err, xml_line(&self->xml),
                            "time is '%.60s', which is not a number of seconds or HH:MM:SS",
                            time ? time : "");
    self->time = g_strdup(time);
    g_array_append_vals(self->rows, &(row){self->stamp, .x = NAN}, 1);
    return CROWDCUT_OK;
}

static crowdcut_status close_element(xml_reader *xml)
{
    fcd *self = (fcd *)xml;
    if (xml->depth != 2 || !self->time)
        return CROWDCUT_OK;
    g_clear_pointer(&self->time, g_free);
    TRY(reading_add(self->from, rows_of(self->rows), self->rows->len, xml->err));
    g_array_set_size(self->rows, 0);
    return CROWDCUT_OK;
}

static void read_step_length(reading *from, const char *options)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("<step-length\\s+value=[\"']([^\"']+)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *text =
        g_regex_match(pattern, options, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    double seconds = 0;
    if (text && span_seconds(span_of(text), '.', &seconds) && seconds > 0)
        from->seconds_per_step = seconds;
}

/* Only the options that SUMO echoes tell its step, and degrees from metres. */
static void on_comment(xml_reader *xml, const char *text)
{
    fcd *self = (fcd *)xml;
    if (xml->depth == 0)
        read_step_length(self->from, text);
    if (xml->depth == 0 && self->claim != SUMO_SAYS_DEGREES && strcasestr(text, "configuration"))
        self->claim = g_regex_match_simple("<fcd-output.geo\\s+value=[\"'](true|1|yes|on|x|t)[\"']",
                                           text, G_REGEX_CASELESS, 0)
                          ? SUMO_SAYS_DEGREES
                          : SUMO_SAYS_METRES;
}

/* Lines that look like agents are none within a comment, or outside a timestep. */
static crowdcut_status take_run(fcd *self, span text, row *rows, guint count)
{
    if (count == 0 || !self->time || !xml_is_between_tags(&self->xml) ||
        self->rows->len > FRAME_MAX_AGENTS)
        return xml_feed(&self->xml, text);
    for (row *at = rows; at < rows + count; at++) {
        at->stamp = self->stamp;
        self->from->has_z |= at->z != 0;
    }
    g_array_append_vals(self->rows, rows, count);
    self->xml.skipped_lines += count;
    return CROWDCUT_OK;
}

static crowdcut_status take_blocks(fcd *self)
{
    schema kinds = schema_blank(' ');
    memcpy(kinds.kind_weights, self->weight, sizeof self->weight);
    g_auto(parsers) each = parsers_start(self->from, &kinds);
    g_autoptr(blocks) lines =
        blocks_start(&self->from->input, each.count, true, sumo_parse_lines, &each);
    for (block *next = NULL;;) {
        TRY(blocks_next(lines, &next, self->xml.err));
        if (!next)
            return CROWDCUT_OK;
        const char *text = next->text->str;
        row *rows = rows_of(next->rows);
        const sumo_run *runs = (const sumo_run *)next->marks->data;
        for (const sumo_run *run = runs; run < runs + next->marks->len / 2; run++) {
            TRY(take_run(self, (span){text, run->size}, rows, run->rows));
            text += run->size;
            rows += run->rows;
        }
    }
}

static crowdcut_status read_all(fcd *self)
{
    bool is_whole = false;
    TRY(kinds_read_weights(self->from, self->weight, self->xml.err));
    TRY(xml_start(&self->xml, &self->from->input));
    TRY(take_blocks(self));
    TRY(xml_finish(&self->xml, &is_whole));
    if (!is_whole)
        TRY(reading_truncated(self->from, self->xml.err, "%s%.30s%sline %" PRId64 "%s",
                              self->time ? "in timestep " : "at ", self->time ? self->time : "",
                              self->time ? " (" : "", xml_line(&self->xml), self->time ? ")" : ""));
    TRY(sumo_settle_unit(self->from, self->claim, self->xml.err));
    self->from->format = length_unit_is_degrees(self->from->unit) ? "sumo-fcd-geo" : "sumo-fcd";
    return CROWDCUT_OK;
}

crowdcut_status read_sumo(reading *self, crowdcut_error *err)
{
    if (input_first_sign(&self->input) != '<')
        return read_table(self, err);
    self->stamps = STAMP_TIME;
    self->stamps_per_second = 1;
    self->seconds_per_step = 1; /* SUMO's default */
    self->z_is_height = true;
    g_autoptr(GArray) rows = rows_new();
    fcd state = {{open_element, close_element, on_comment, .err = err}, self, .rows = rows};
    const crowdcut_status status = read_all(&state);
    g_free(state.time);
    xml_clear(&state.xml);
    return status;
}
