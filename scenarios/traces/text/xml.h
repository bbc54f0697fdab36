/* Reads an XML input through expat, element by element. */
#pragma once

#include <expat.h>

#include "scenarios/traces/text/input.h"

/* A format's reader starts with this, sets the first four members, and needs an xml_clear. */
typedef struct xml_reader xml_reader;
struct xml_reader {
    crowdcut_status (*open)(xml_reader *self, const char *name, const char **attributes);
    crowdcut_status (*close)(xml_reader *self);          /* may be NULL */
    void (*comment)(xml_reader *self, const char *text); /* likewise */
    crowdcut_error *err;

    int depth; /* 1 for the root, both as it opens and as it closes */
    XML_Parser expat;
    crowdcut_status status;
    int64_t fed, fed_signs; /* bytes: all, and up to the last that is no blank */
    int64_t tag_end;        /* of the latest tag */
    int64_t skipped_lines;  /* that the caller has read by itself */
};

/* *is_whole is false if the input ends before its root does. */
crowdcut_status xml_read(xml_reader *self, input *from, bool *is_whole);

/* Its three steps. */
crowdcut_status xml_start(xml_reader *self, const input *from);
crowdcut_status xml_feed(xml_reader *self, span bytes);
crowdcut_status xml_finish(xml_reader *self, bool *is_whole);

/* Whether only blanks have followed the latest tag, so that no comment or tag is open. */
bool xml_is_between_tags(const xml_reader *self);

void xml_clear(xml_reader *self);

int64_t xml_line(const xml_reader *self);

/* NULL if it is absent. */
const char *xml_attribute(const char **attributes, const char *name);
