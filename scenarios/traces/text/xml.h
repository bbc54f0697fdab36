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
    size_t quiet_bytes; /* fed since the last element */
};

/* *is_whole is false if the input ends before its root does. */
crowdcut_status xml_read(xml_reader *self, input *from, bool *is_whole);
void xml_clear(xml_reader *self);

int64_t xml_line(const xml_reader *self);

/* NULL if it is absent. */
const char *xml_attribute(const char **attributes, const char *name);
