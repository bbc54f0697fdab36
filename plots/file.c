#include "plots/file.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>

crowdcut_status file_write(const char *path, const void *bytes, size_t size, crowdcut_error *err)
{
    g_autoptr(GError) error = NULL;
    if (g_file_set_contents_full(path, bytes, (gssize)size,
                                 G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                                 0666, &error))
        return CROWDCUT_OK;
    return crowdcut_fail(err, CROWDCUT_ERR_SYSTEM, "%s", error->message);
}

crowdcut_status file_make_folder(const char *path, crowdcut_error *err)
{
    if (g_mkdir_with_parents(path, 0777) == 0)
        return CROWDCUT_OK;
    return crowdcut_fail(err, CROWDCUT_ERR_SYSTEM, "cannot make %s: %s", path, g_strerror(errno));
}

crowdcut_status file_read(const char *path, GBytes **out, crowdcut_error *err)
{
    g_autoptr(GError) error = NULL;
    char *bytes = NULL;
    size_t size = 0;
    if (!g_file_get_contents(path, &bytes, &size, &error))
        return crowdcut_fail(err, CROWDCUT_ERR_SYSTEM, "%s", error->message);
    *out = g_bytes_new_take(bytes, size);
    return CROWDCUT_OK;
}

bool file_is_in(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return lstat(path, &(struct stat){0}) == 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void file_remove_tree(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
