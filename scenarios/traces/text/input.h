/* The bytes or lines of a file or of standard input, unpacked and recoded if need be. */
#pragma once

#include "partitioners/crowdcut.h"
#include "scenarios/traces/text/span.h"

/* A block of lines, and the rows made of it, should stay in a core's cache. */
enum { INPUT_BLOCK_SIZE = 1 << 17, INPUT_HEAD_SIZE = 1 << 22, INPUT_MAX_LINE = 1 << 20 };

typedef struct input {
    const char *name; /* borrowed */
    int descriptor;
    struct archive *archive;
    char *buffer;
    span unread;     /* in the buffer; after input_open, INPUT_HEAD_SIZE bytes or all */
    int64_t line;    /* how many lines have been taken */
    bool is_text;    /* since input_start_text */
    bool ended;      /* nothing follows `unread` */
    bool compressed; /* or else the file holds just these bytes */
    bool recoded;    /* from UTF-16 to UTF-8 */
    bool cut_short;  /* the compressed stream broke off */
} input;

/* "-" is standard input. Needs an input_close, even if it fails. */
crowdcut_status input_open(input *self, const char *name, crowdcut_error *err);
void input_close(input *self);

/* Drops a byte-order mark, and lets a lone CR end a line. Refuses what is no text. */
crowdcut_status input_start_text(input *self, crowdcut_error *err);

/* What these give is empty at the end, and lasts until the next call. Lines keep their ends. */
span input_take_bytes(input *self);
span input_take_some(input *self, size_t most);
crowdcut_status input_take_line(input *self, span *line, crowdcut_error *err);

/* A block of whole lines, or with `splits_lines` perhaps a part of a long one. */
crowdcut_status input_take_lines(input *self, bool splits_lines, span *lines, crowdcut_error *err);

/* The first unread character but for blanks and a byte-order mark; a blank if there is none. */
char input_first_sign(const input *self);

/* The whole lines at the start of what is unread. */
span input_peek_lines(const input *self);

/* Writes all that is unread to a file. */
crowdcut_status input_copy(input *self, const char *path, crowdcut_error *err);
