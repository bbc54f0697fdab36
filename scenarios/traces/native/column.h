/* One 32-bit value for each agent, such as x, stored as the error of a prediction. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Bytes that are being read. */
typedef struct cursor {
    const uint8_t *at;
    size_t left;
} cursor;

/* The next `size` bytes, or NULL if there are fewer. */
static inline const uint8_t *cursor_take(cursor *self, size_t size)
{
    if (size > self->left)
        return NULL;
    self->left -= size;
    self->at += size;
    return self->at - size;
}

static inline bool cursor_read(cursor *self, void *out, size_t size)
{
    const uint8_t *bytes = cursor_take(self, size);
    return bytes && (size == 0 || memcpy(out, bytes, size));
}

/* NULL if no zero ends it. */
static inline const char *cursor_take_text(cursor *self)
{
    const uint8_t *end = self->left ? memchr(self->at, 0, self->left) : NULL;
    return end ? (const char *)cursor_take(self, (size_t)(end + 1 - self->at)) : NULL;
}

/* All arithmetic wraps, so any values survive. */
typedef struct column {
    uint32_t *value;
    uint32_t *step; /* how the value changed in the last frame */
} column;

/* Both bring the column up to date, and need room for `count` values in `scratch`. */
void column_encode(column *self, const uint32_t *next, size_t count, uint32_t *scratch,
                   GByteArray *bytes);
bool column_decode(column *self, cursor *bytes, size_t count, uint32_t *scratch);
