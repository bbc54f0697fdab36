/* JSON files that name their format and its version. */
#pragma once

#include <jansson.h>

#include "partitioners/crowdcut.h"

typedef struct document_format {
    const char *name;
    int version; /* the one that is written, and the newest that is read */
} document_format;

/* An object with the members "format" and "version". The caller owns it. */
json_t *document_create(const document_format *format);

/* Takes a file of any of the formats. The caller owns *out. */
crowdcut_status document_load(const char *path, const document_format *formats, size_t count,
                              json_t **out, crowdcut_error *err);

/* The file appears whole or not at all. */
crowdcut_status document_save(const json_t *document, const char *path, crowdcut_error *err);

/* A new JSON string, with bytes that are no UTF-8 replaced. */
json_t *document_text(const char *text);
