#include "tests/support/scratch.h"

#include <stdlib.h>

#include "scenarios/io/file.h"

static char *folder;
static GPtrArray *paths;

static void clean_up(void)
{
    file_remove_tree(folder);
}

const char *scratch_folder(void)
{
    if (!folder) {
        folder = g_dir_make_tmp("crowdcut-test-XXXXXX", NULL);
        paths = g_ptr_array_new();
        g_assert(folder);
        atexit(clean_up);
    }
    return folder;
}

const char *scratch_path(const char *name)
{
    char *path = g_build_filename(scratch_folder(), name, NULL);
    g_ptr_array_add(paths, path);
    return path;
}

const char *scratch_write(const char *name, const char *text)
{
    const char *path = scratch_path(name);
    const gboolean written = g_file_set_contents(path, text, -1, NULL);
    g_assert(written);
    return path;
}
