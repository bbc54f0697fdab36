/* A libFuzzer target for every reader of traces. The variable FUZZ_FORMAT chooses one: a
 * --format, "assignments" or "trace". readers.sh builds and runs it. */
#include <unistd.h>

#include "scenarios/traces/foreign/overlap.h"
#include "scenarios/traces/formats/formats.h"
#include "scenarios/traces/native/chunks.h"
#include "scenarios/traces/single.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Whatever is accepted must keep the promises of a frame. */
static void replay(const char *path, const source_options *options)
{
    crowdcut_error err;
    g_autoptr(source) from = NULL;
    if (source_open_once(path, options, &from, &err) != CROWDCUT_OK)
        return;
    for (const frame *next = NULL; source_next(from, &next, &err) == CROWDCUT_OK && next;) {
        g_assert(next->ticks > 0 && (int64_t)next->count <= from->info.peak_agents);
        for (size_t i = 1; i < next->count; i++)
            g_assert(next->id[i - 1] < next->id[i]);
        frame_checksum(next);
    }
}

/* Checksums would stop every mutation, so the input is the content of three chunks, with the bytes
 * 12, 0, 12 between them: frames, labels and summary. */
static void wrap_in_chunks(const char *path, const uint8_t *data, size_t size)
{
    chunk_file file;
    chunks_create(&file, path, NULL);
    int64_t labels_offset = 0;
    for (int chunk = 0; chunk < 2; chunk++) {
        const uint8_t *gap = memmem(data, size, "\f\0\f", 3);
        const size_t length = gap ? (size_t)(gap - data) : 0;
        labels_offset = (int64_t)file.offset;
        chunks_write(&file, data, length, NULL);
        size -= gap ? length + 3 : 0;
        data = gap ? gap + 3 : data;
    }
    g_autofree char *summary = g_strdup_printf("{\"labels_offset\":%" G_GINT64_FORMAT ",%.*s",
                                               labels_offset, (int)size, (const char *)data);
    chunks_write_last(&file, summary, strlen(summary), NULL);
    chunks_close(&file);
}

static void read_ranks(const char *path, const source_options *options)
{
    crowdcut_error err;
    g_auto(reading) file = {0};
    g_autoptr(GArray) rows = rows_new();
    crowdcut_status status = reading_open(&file, path, options, &err);
    if (status == CROWDCUT_OK)
        status = read_assignments(&file, &err);
    for (double stamp = 0; status == CROWDCUT_OK && isfinite(stamp);)
        status = reading_take_frame(&file, rows, &stamp, &err);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *format = getenv("FUZZ_FORMAT");
    g_autofree char *path = NULL;
    const int descriptor = g_file_open_tmp(NULL, &path, NULL);
    const source_options options = {.format = format, .allow_truncated = size % 2};
    if (!g_strcmp0(format, "trace"))
        wrap_in_chunks(path, data, size);
    else if (write(descriptor, data, size) < 0)
        abort();
    (!g_strcmp0(format, "assignments") ? read_ranks : replay)(path, &options);
    close(descriptor);
    unlink(path);
    return 0;
}
