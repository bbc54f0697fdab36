/* SUMO's floating-car data: <fcd-export>, <timestep>s, and vehicles, persons and containers. */
#include <expat.h>
#include <inttypes.h>
#include <math.h>

#include "partitioners/core/status.h"
#include "scenarios/traces/foreign/kinds.h"
#include "scenarios/traces/formats/formats.h"

enum { MAX_DEPTH = 16 };

typedef struct fcd {
    reading *from;
    XML_Parser xml;
    crowdcut_status status;
    crowdcut_error *err;
    float weight[KINDS];
    GArray *rows; /* of the open timestep */
    char *time;   /* of the open timestep, as written, or NULL */
    double stamp;
    int depth;
    size_t quiet_bytes; /* fed since the last element */
    sumo_claim claim;
} fcd;

static int64_t line_of(const fcd *self)
{
    return (int64_t)XML_GetCurrentLineNumber(self->xml);
}

static void stop_unless_ok(fcd *self, crowdcut_status status)
{
    if (status != CROWDCUT_OK) {
        self->status = status;
        XML_StopParser(self->xml, XML_FALSE);
    }
}

static const char *attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return NULL;
}

static crowdcut_status read_coordinate(const fcd *self, const char **attributes, const char *name,
                                       double *value)
{
    const char *text = attribute(attributes, name);
    if (text && span_number(span_of(text), '.', value))
        return CROWDCUT_OK;
    *value = NAN;
    if (!text || span_is_missing(span_of(text)))
        return CROWDCUT_OK;
    return fail_at_line(self->err, line_of(self), "%s is '%.60s', which is not a number", name,
                        text);
}

static crowdcut_status add_agent(fcd *self, int kind, const char **attributes)
{
    const char *name = attribute(attributes, "id");
    row next = {self->stamp, .line = line_of(self), self->weight[kind], CROWDCUT_NONE};
    if (!name || !self->time || self->rows->len > FRAME_MAX_AGENTS)
        return fail_at_line(self->err, next.line, "a <%s> needs an id, and a <timestep> round it",
                            KIND_NAMES[kind]);
    TRY(read_coordinate(self, attributes, "x", &next.x));
    TRY(read_coordinate(self, attributes, "y", &next.y));
    if (attribute(attributes, "z") && !isnan(next.x)) {
        TRY(read_coordinate(self, attributes, "z", &next.z));
        next.z = isnan(next.z) ? 0 : next.z;
        self->from->has_z = true;
    }
    next.id = kinds_id(self->from->labels, kind, span_of(name));
    g_array_append_val(self->rows, next);
    return CROWDCUT_OK;
}

static crowdcut_status open_element(fcd *self, const char *name, const char **attributes)
{
    if (self->depth == 1 && strcmp(name, "fcd-export") != 0)
        return fail_at_line(self->err, line_of(self),
                            "this XML starts with <%.60s>, but a scenario file has <scenario>, and "
                            "SUMO's --fcd-output has <fcd-export>",
                            name);
    if (self->depth > MAX_DEPTH)
        return fail_at_line(self->err, line_of(self), "elements nest deeper than the limit of %d",
                            MAX_DEPTH);
    for (int kind = 0; kind < KINDS; kind++)
        if (strcmp(name, KIND_NAMES[kind]) == 0)
            return add_agent(self, kind, attributes);
    if (self->depth != 2 || strcmp(name, "timestep") != 0)
        return CROWDCUT_OK;
    const char *time = attribute(attributes, "time");
    if (!time || !span_seconds(span_of(time), '.', &self->stamp))
        return fail_at_line(self->err, line_of(self),
                            "time is '%.60s', which is not a number of seconds or HH:MM:SS",
                            time ? time : "");
    self->time = g_strdup(time);
    g_array_append_vals(self->rows, &(row){self->stamp, .x = NAN}, 1);
    return CROWDCUT_OK;
}

static void on_start(void *context, const char *name, const char **attributes)
{
    fcd *self = context;
    self->depth++;
    self->quiet_bytes = 0;
    stop_unless_ok(self, open_element(self, name, attributes));
}

static void on_end(void *context, const char *name)
{
    (void)name;
    fcd *self = context;
    if (--self->depth != 1 || !self->time || self->status != CROWDCUT_OK)
        return;
    g_clear_pointer(&self->time, g_free);
    stop_unless_ok(self, reading_add(self->from, rows_of(self->rows), self->rows->len, self->err));
    g_array_set_size(self->rows, 0);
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
static void on_comment(void *context, const char *text)
{
    fcd *self = context;
    if (self->depth == 0)
        read_step_length(self->from, text);
    if (self->depth == 0 && self->claim != SUMO_SAYS_DEGREES && strcasestr(text, "configuration"))
        self->claim = g_regex_match_simple("<fcd-output.geo\\s+value=[\"'](true|1|yes|on|x|t)[\"']",
                                           text, G_REGEX_CASELESS, 0)
                          ? SUMO_SAYS_DEGREES
                          : SUMO_SAYS_METRES;
}

static void on_doctype(void *context, const char *name, const char *system_id,
                       const char *public_id, int has_declarations)
{
    (void)name, (void)system_id, (void)public_id;
    fcd *self = context;
    if (has_declarations)
        stop_unless_ok(self, fail_at_line(self->err, line_of(self),
                                          "XML entity declarations are refused, and SUMO writes "
                                          "none; remove the DOCTYPE"));
}

static crowdcut_status feed(fcd *self)
{
    for (span bytes; (bytes = input_take_bytes(&self->from->input)).size > 0;) {
        self->quiet_bytes += bytes.size;
        if (self->quiet_bytes > 4 * INPUT_MAX_LINE)
            return fail_at_line(self->err, line_of(self),
                                "an element or comment is longer than the limit of %d bytes",
                                4 * INPUT_MAX_LINE);
        if (XML_Parse(self->xml, bytes.at, (int)bytes.size, XML_FALSE) != XML_STATUS_OK) {
            TRY(self->status);
            return fail_at_line(self->err, line_of(self), "the XML is faulty: %s",
                                XML_ErrorString(XML_GetErrorCode(self->xml)));
        }
    }
    if (XML_Parse(self->xml, "", 0, XML_TRUE) == XML_STATUS_OK)
        return CROWDCUT_OK;
    TRY(self->status);
    return reading_truncated(self->from, self->err, "%s%.30s%sline %" PRId64 "%s",
                             self->time ? "in timestep " : "at ", self->time ? self->time : "",
                             self->time ? " (" : "", line_of(self), self->time ? ")" : "");
}

static crowdcut_status read_all(fcd *self)
{
    XML_SetUserData(self->xml, self);
    XML_SetElementHandler(self->xml, on_start, on_end);
    XML_SetCommentHandler(self->xml, on_comment);
    XML_SetStartDoctypeDeclHandler(self->xml, on_doctype);
    TRY(kinds_read_weights(self->from, self->weight, self->err));
    TRY(feed(self));
    TRY(sumo_settle_unit(self->from, self->claim, self->err));
    self->from->format = length_unit_is_degrees(self->from->unit) ? "sumo-fcd-geo" : "sumo-fcd";
    return CROWDCUT_OK;
}

crowdcut_status read_sumo(reading *self, crowdcut_error *err)
{
    const span start = span_trim((span){self->input.unread.at, MIN(self->input.unread.size, 4096)});
    size_t first = 0;
    while (first < start.size && g_ascii_isspace(start.at[first]))
        first++;
    if (first < start.size && start.at[first] != '<')
        return read_table(self, err);
    self->stamps = STAMP_TIME;
    self->stamps_per_second = 1;
    self->seconds_per_step = 1; /* SUMO's default */
    self->z_is_height = true;
    g_autoptr(GArray) rows = rows_new();
    fcd state = {.from = self,
                 .xml = XML_ParserCreate(self->input.recoded ? "UTF-8" : NULL),
                 .err = err,
                 .rows = rows};
    if (!state.xml)
        return fail_memory(err);
    const crowdcut_status status = read_all(&state);
    g_free(state.time);
    XML_ParserFree(state.xml);
    return status;
}
