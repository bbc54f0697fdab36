#include "harness/study/inputs.h"

#include <sys/stat.h>

static char *stamp(const char *path)
{
    struct stat file = {0};
    stat(path, &file);
    return g_strdup_printf("%lld %lld.%ld", (long long)file.st_size, (long long)file.st_mtim.tv_sec,
                           file.st_mtim.tv_nsec);
}

GHashTable *inputs_create(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

void inputs_watch(GHashTable *inputs, const char *path)
{
    if (!g_hash_table_contains(inputs, path) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_hash_table_insert(inputs, g_strdup(path), stamp(path));
}

crowdcut_status inputs_check_unchanged(GHashTable *inputs, crowdcut_error *err)
{
    GHashTableIter entries;
    void *path = NULL;
    void *before = NULL;
    g_hash_table_iter_init(&entries, inputs);
    while (g_hash_table_iter_next(&entries, &path, &before)) {
        g_autofree char *now = stamp(path);
        if (!g_str_equal(now, before))
            return crowdcut_fail(err, CROWDCUT_ERR_SYSTEM,
                                 "%s changed while the study ran; put it back, or start afresh",
                                 (const char *)path);
    }
    return CROWDCUT_OK;
}
