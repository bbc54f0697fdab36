/* Stores a frame as its difference from the one before: who left, who came, and how far each value
 * lies from its prediction. docs/traces.md gives the layout. */
#pragma once

#include <glib.h>

#include "partitioners/core/frame.h"

typedef struct codec codec;

/* One codec either encodes or decodes, frame after frame. */
codec *codec_create(void);
void codec_destroy(codec *self);

void codec_encode(codec *self, const frame *next, GByteArray *bytes);

/* Reads the frame at *offset and moves past it. Gives false if the bytes are no valid frame.
 * The arrays last until the next call, and the index is left alone. */
bool codec_decode(codec *self, const GByteArray *bytes, size_t *offset, frame *out);
