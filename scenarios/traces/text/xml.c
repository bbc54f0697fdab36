#include "scenarios/traces/text/xml.h"

#include "partitioners/core/status.h"
#include "scenarios/traces/foreign/reading.h"

enum { MAX_DEPTH = 16, MAX_ELEMENT = 4 * INPUT_MAX_LINE };

int64_t xml_line(const xml_reader *self)
{
    return (int64_t)XML_GetCurrentLineNumber(self->expat);
}

const char *xml_attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return NULL;
}

static void stop_unless_ok(xml_reader *self, crowdcut_status status)
{
    if (status != CROWDCUT_OK) {
        self->status = status;
        XML_StopParser(self->expat, XML_FALSE);
    }
}

static void on_start(void *context, const char *name, const char **attributes)
{
    xml_reader *self = context;
    self->quiet_bytes = 0;
    stop_unless_ok(self, ++self->depth > MAX_DEPTH
                             ? fail_at_line(self->err, xml_line(self),
                                            "elements nest deeper than the limit of %d", MAX_DEPTH)
                             : self->open(self, name, attributes));
}

static void on_end(void *context, G_GNUC_UNUSED const char *name)
{
    xml_reader *self = context;
    if (self->close && self->status == CROWDCUT_OK)
        stop_unless_ok(self, self->close(self));
    self->depth--;
}

static void on_comment(void *context, const char *text)
{
    xml_reader *self = context;
    if (self->comment)
        self->comment(self, text);
}

static void on_doctype(void *context, const char *name, const char *system_id,
                       const char *public_id, int has_declarations)
{
    (void)name, (void)system_id, (void)public_id;
    xml_reader *self = context;
    if (has_declarations)
        stop_unless_ok(self, fail_at_line(self->err, xml_line(self),
                                          "XML entity declarations are refused, and SUMO writes "
                                          "none; remove the DOCTYPE"));
}

crowdcut_status xml_read(xml_reader *self, input *from, bool *is_whole)
{
    self->expat = XML_ParserCreate(from->recoded ? "UTF-8" : NULL);
    if (!self->expat)
        return fail_memory(self->err);
    XML_SetUserData(self->expat, self);
    XML_SetElementHandler(self->expat, on_start, on_end);
    XML_SetCommentHandler(self->expat, on_comment);
    XML_SetStartDoctypeDeclHandler(self->expat, on_doctype);
    for (span bytes; (bytes = input_take_bytes(from)).size > 0;) {
        self->quiet_bytes += bytes.size;
        if (self->quiet_bytes > MAX_ELEMENT)
            return fail_at_line(self->err, xml_line(self),
                                "an element or comment is longer than the limit of %d bytes",
                                MAX_ELEMENT);
        if (XML_Parse(self->expat, bytes.at, (int)bytes.size, XML_FALSE) != XML_STATUS_OK) {
            TRY(self->status);
            return fail_at_line(self->err, xml_line(self), "the XML is faulty: %s",
                                XML_ErrorString(XML_GetErrorCode(self->expat)));
        }
    }
    *is_whole = XML_Parse(self->expat, "", 0, XML_TRUE) == XML_STATUS_OK;
    return self->status;
}

void xml_clear(xml_reader *self)
{
    g_clear_pointer(&self->expat, XML_ParserFree);
}
