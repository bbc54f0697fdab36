#include "scenarios/traces/native/chunks.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "partitioners/core/status.h"
#include "scenarios/io/file.h"

_Static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN, "numbers are stored as they lie in memory");

/* As in PNG, the first byte is no text, and a transfer that converts line ends breaks the rest. */
static const char MAGIC[8] = {'\x89', 'C', 'R', 'O', 'W', 'D', '\r', '\n'};

typedef struct chunk_head {
    uint64_t size, checksum;
} chunk_head;

typedef struct tail {
    uint64_t last_chunk;
    char magic[sizeof MAGIC];
} tail;

bool chunks_recognise(const char *head, size_t size)
{
    return size >= sizeof MAGIC - 2 && memcmp(head, MAGIC, sizeof MAGIC - 2) == 0;
}

static crowdcut_status put(chunk_file *self, const void *bytes, size_t size, crowdcut_error *err)
{
    self->offset += size;
    return fwrite(bytes, 1, size, self->file) == size ? CROWDCUT_OK : fail_write(self->path, err);
}

crowdcut_status chunks_create(chunk_file *self, const char *path, crowdcut_error *err)
{
    *self = (chunk_file){
        .path = g_strdup(path), .packed = g_byte_array_new(), .packer = ZSTD_createCCtx()};
    if (!self->packer)
        return fail_memory(err);
    /* Short matches in residuals are chance, and slower to decode than the bytes they replace. */
    ZSTD_CCtx_setParameter(self->packer, ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(self->packer, ZSTD_c_minMatch, 7);
    self->file = fopen(path, "wbe");
    if (!self->file)
        return fail_write(path, err);
    TRY(put(self, MAGIC, sizeof MAGIC, err));
    return put(self, &(uint32_t){TRACE_VERSION}, sizeof(uint32_t), err);
}

crowdcut_status chunks_write(chunk_file *self, const void *bytes, size_t size, crowdcut_error *err)
{
    g_byte_array_set_size(self->packed, (guint)ZSTD_compressBound(size));
    uint8_t *packed = self->packed->data;
    size = ZSTD_compress2(self->packer, packed, self->packed->len, bytes, size);
    if (ZSTD_isError(size))
        return fail_memory(err);
    const chunk_head head = {size, XXH3_64bits_withSeed(packed, size, self->offset)};
    TRY(put(self, &head, sizeof head, err));
    return put(self, packed, size, err);
}

crowdcut_status chunks_write_last(chunk_file *self, const void *bytes, size_t size,
                                  crowdcut_error *err)
{
    tail end = {.last_chunk = self->offset};
    memcpy(end.magic, MAGIC, sizeof MAGIC);
    TRY(chunks_write(self, bytes, size, err));
    TRY(put(self, &end, sizeof end, err));
    return fflush(self->file) == 0 ? CROWDCUT_OK : fail_write(self->path, err);
}

/* Leaves the file's position alone, which a forked process would share. */
static bool get(const chunk_file *self, uint64_t offset, void *bytes, size_t size)
{
    return pread(fileno(self->file), bytes, size, (off_t)offset) == (ssize_t)size;
}

crowdcut_status chunks_open(chunk_file *self, const char *path, crowdcut_error *err)
{
    *self = (chunk_file){
        .path = g_strdup(path), .packed = g_byte_array_new(), .unpacker = ZSTD_createDCtx()};
    if (!self->unpacker)
        return fail_memory(err);
    struct stat status;
    self->file = fopen(path, "rbe");
    if (!self->file || fstat(fileno(self->file), &status) != 0)
        return fail_read(path, err);

    char magic[sizeof MAGIC];
    if (get(self, 0, magic, sizeof magic) && memcmp(magic, MAGIC, sizeof magic) != 0)
        return chunks_fail_damaged(self, 0, err);
    if (get(self, sizeof magic, &self->version, sizeof self->version) &&
        (self->version < 1 || self->version > TRACE_VERSION))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "%s has format version %" PRIu32
                             ", and this crowdcut reads versions 1 "
                             "to %d; use a newer crowdcut",
                             path, self->version, TRACE_VERSION);
    tail end;
    self->end = (uint64_t)status.st_size - sizeof end;
    if (!get(self, self->end, &end, sizeof end) || memcmp(end.magic, MAGIC, sizeof MAGIC) != 0)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "%s is truncated: its end is missing; copy or record it again", path);
    self->offset = end.last_chunk;
    return CROWDCUT_OK;
}

static bool read_chunk(chunk_file *self, uint64_t *offset, GByteArray *bytes)
{
    chunk_head head;
    if (*offset > self->end || !get(self, *offset, &head, sizeof head) ||
        head.size > MIN(self->end - *offset, G_MAXINT32))
        return false;
    uint8_t *packed = g_byte_array_set_size(self->packed, (guint)head.size)->data;
    if (!get(self, *offset + sizeof head, packed, head.size) ||
        XXH3_64bits_withSeed(packed, head.size, *offset) != head.checksum)
        return false;

    /* The array grows with what really comes out, not with the size that the chunk claims. */
    ZSTD_inBuffer in = {packed, head.size, 0};
    ZSTD_outBuffer out = {0};
    ZSTD_DCtx_reset(self->unpacker, ZSTD_reset_session_only);
    for (size_t left = 1; left != 0;) {
        if (out.pos < out.size || out.size > G_MAXINT32 / 2)
            return false;
        out.size = MAX(2 * out.size, MAX(bytes->len, 1U << 20));
        out.dst = g_byte_array_set_size(bytes, (guint)out.size)->data;
        left = ZSTD_decompressStream(self->unpacker, &out, &in);
        if (ZSTD_isError(left))
            return false;
    }
    g_byte_array_set_size(bytes, (guint)out.pos);
    *offset += sizeof head + head.size;
    return true;
}

crowdcut_status chunks_read(chunk_file *self, uint64_t *offset, GByteArray *bytes,
                            crowdcut_error *err)
{
    return read_chunk(self, offset, bytes) ? CROWDCUT_OK : chunks_fail_damaged(self, *offset, err);
}

crowdcut_status chunks_fail_damaged(const chunk_file *self, uint64_t offset, crowdcut_error *err)
{
    return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                         "%s is damaged near byte %" PRIu64 "; copy or record it again", self->path,
                         MIN(offset, self->end));
}

void chunks_close(chunk_file *self)
{
    if (self->file)
        fclose(self->file);
    g_free(self->path);
    g_byte_array_unref(self->packed);
    ZSTD_freeCCtx(self->packer);
    ZSTD_freeDCtx(self->unpacker);
}
