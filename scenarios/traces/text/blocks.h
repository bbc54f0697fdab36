/* Unpacks an input and parses it block by block on several threads, ahead of a caller that takes
 * the blocks in order. So what it reads, and its first error, are the same for any number of
 * threads. */
#pragma once

#include "scenarios/traces/foreign/row.h"
#include "scenarios/traces/text/input.h"

enum { BLOCKS_MAX_THREADS = 8 };

typedef struct block {
    GString *text; /* whole lines; a last line without an end comes as a block of its own */
    int64_t first_line, line_count;
    bool cut_short; /* the compressed stream broke off in it or soon after */

    /* For the parser, which gets them empty. */
    GArray *rows;
    GArray *marks; /* of guint */
    crowdcut_status status;
    crowdcut_error err;
} block;

/* `thread` counts from 0. The text is not empty. */
typedef void block_parser(void *context, int thread, block *into);

typedef struct blocks blocks;

/* Nobody else may use the input until blocks_stop. With `splits_lines`, a block may end within a
 * long line. */
blocks *blocks_start(input *from, int threads, bool splits_lines, block_parser *parse,
                     void *context);
void blocks_stop(blocks *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(blocks, blocks_stop)

/* *out lasts until the next call, and is NULL at the end. Fails where the block's status does. */
crowdcut_status blocks_next(blocks *self, block **out, crowdcut_error *err);
