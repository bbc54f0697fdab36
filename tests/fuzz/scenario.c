/* A libFuzzer target for scenario files. readers.sh builds and runs it. */
#include <unistd.h>

#include "scenarios/traces/single.h"

/* Enough to steer twice, and few enough that a large crowd does not hold up the search. */
enum { FRAMES = 7, AGENTS = 30 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Whatever is accepted must move, and keep the promises of a frame. */
static void walk(const char *path)
{
    crowdcut_error err;
    g_autoptr(source) from = NULL;
    const source_options options = {.agents = AGENTS, .threads = 1};
    if (source_open(path, &options, &from, &err) != CROWDCUT_OK)
        return;
    for (int64_t index = 0; index < MIN(FRAMES, from->info.frames); index++) {
        const frame *next = NULL;
        const crowdcut_status status = source_next(from, &next, &err);
        g_assert(status == CROWDCUT_OK && (int64_t)next->count <= from->info.peak_agents);
        for (size_t i = 1; i < next->count; i++)
            g_assert(next->id[i - 1] < next->id[i]);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *path = NULL;
    const int descriptor = g_file_open_tmp(NULL, &path, NULL);
    if (write(descriptor, data, size) < 0)
        abort();
    walk(path);
    close(descriptor);
    unlink(path);
    return 0;
}
