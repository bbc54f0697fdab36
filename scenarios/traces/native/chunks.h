/* The container of a .trace file: a versioned head, compressed and checksummed chunks, and a tail
 * that points to the last chunk. docs/traces.md gives the layout. */
#pragma once

#include <glib.h>
#include <stdio.h>
#include <zstd.h>

#include "partitioners/crowdcut.h"

enum { TRACE_VERSION = 2, TRACE_HEAD_SIZE = 12 };

typedef struct chunk_file {
    FILE *file;
    char *path;
    uint32_t version;
    uint64_t offset; /* of the next chunk */
    uint64_t end;    /* of the chunks, when reading */
    GByteArray *packed;
    ZSTD_CCtx *packer;
    ZSTD_DCtx *unpacker;
} chunk_file;

bool chunks_recognise(const char *head, size_t size);

/* Each needs a chunks_close, even if it fails. After chunks_open, the last chunk is the next. */
crowdcut_status chunks_create(chunk_file *self, const char *path, crowdcut_error *err);
crowdcut_status chunks_open(chunk_file *self, const char *path, crowdcut_error *err);
void chunks_close(chunk_file *self);

crowdcut_status chunks_write(chunk_file *self, const void *bytes, size_t size, crowdcut_error *err);
crowdcut_status chunks_write_last(chunk_file *self, const void *bytes, size_t size,
                                  crowdcut_error *err);

/* Replaces the content of `bytes` by the chunk at *offset, and moves *offset past it. */
crowdcut_status chunks_read(chunk_file *self, uint64_t *offset, GByteArray *bytes,
                            crowdcut_error *err);

crowdcut_status chunks_fail_damaged(const chunk_file *self, uint64_t offset, crowdcut_error *err);
