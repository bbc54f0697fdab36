#include "scenarios/traces/text/xml.h"

#include "partitioners/core/status.h"
#include "scenarios/traces/foreign/reading.h"

enum { MAX_DEPTH = 16, MAX_ELEMENT = 4 * INPUT_MAX_LINE };

int64_t xml_line(const xml_reader *self)
{
    return (int64_t)XML_GetCurrentLineNumber(self->expat) + self->skipped_lines;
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

static void note_tag(xml_reader *self)
{
    self->tag_end = MAX(self->tag_end, XML_GetCurrentByteIndex(self->expat) +
                                           XML_GetCurrentByteCount(self->expat));
}

bool xml_is_between_tags(const xml_reader *self)
{
    return self->tag_end >= self->fed_signs;
}

static void on_start(void *context, const char *name, const char **attributes)
{
    xml_reader *self = context;
    note_tag(self);
    stop_unless_ok(self, ++self->depth > MAX_DEPTH
                             ? fail_at_line(self->err, xml_line(self),
                                            "elements nest deeper than the limit of %d", MAX_DEPTH)
                             : self->open(self, name, attributes));
}

static void on_end(void *context, G_GNUC_UNUSED const char *name)
{
    xml_reader *self = context;
    note_tag(self);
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

crowdcut_status xml_start(xml_reader *self, const input *from)
{
    self->expat = XML_ParserCreate(from->recoded ? "UTF-8" : NULL);
    if (!self->expat)
        return fail_memory(self->err);
    XML_SetUserData(self->expat, self);
    XML_SetElementHandler(self->expat, on_start, on_end);
    XML_SetCommentHandler(self->expat, on_comment);
    XML_SetStartDoctypeDeclHandler(self->expat, on_doctype);
    return CROWDCUT_OK;
}

crowdcut_status xml_feed(xml_reader *self, span bytes)
{
    size_t signs = bytes.size;
    while (signs > 0 && g_ascii_isspace(bytes.at[signs - 1]))
        signs--;
    self->fed_signs = signs > 0 ? self->fed + (int64_t)signs : self->fed_signs;
    self->fed += (int64_t)bytes.size;
    if (self->fed - self->tag_end > MAX_ELEMENT)
        return fail_at_line(self->err, xml_line(self),
                            "an element or comment is longer than the limit of %d bytes",
                            MAX_ELEMENT);
    if (XML_Parse(self->expat, bytes.at, (int)bytes.size, XML_FALSE) == XML_STATUS_OK)
        return CROWDCUT_OK;
    TRY(self->status);
    return fail_at_line(self->err, xml_line(self), "the XML is faulty: %s",
                        XML_ErrorString(XML_GetErrorCode(self->expat)));
}

crowdcut_status xml_finish(xml_reader *self, bool *is_whole)
{
    *is_whole = XML_Parse(self->expat, "", 0, XML_TRUE) == XML_STATUS_OK;
    return self->status;
}

crowdcut_status xml_read(xml_reader *self, input *from, bool *is_whole)
{
    TRY(xml_start(self, from));
    for (span bytes; (bytes = input_take_bytes(from)).size > 0;)
        TRY(xml_feed(self, bytes));
    return xml_finish(self, is_whole);
}

void xml_clear(xml_reader *self)
{
    g_clear_pointer(&self->expat, XML_ParserFree);
}
