#include "scenarios/io/file.h"

#include <fcntl.h>
#include <ftw.h>
#include <unistd.h>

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

bool file_is_same(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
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

crowdcut_status fail_read(const char *path, crowdcut_error *err)
{
    return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "cannot read %s: %s", path, g_strerror(errno));
}

crowdcut_status fail_write(const char *path, crowdcut_error *err)
{
    return crowdcut_fail(err, CROWDCUT_ERR_SYSTEM, "cannot write %s: %s", path, g_strerror(errno));
}

crowdcut_status close_written(FILE *file, const char *path, crowdcut_error *err)
{
    const bool failed = ferror(file) != 0;
    return fclose(file) != 0 || failed ? fail_write(path, err) : CROWDCUT_OK;
}

static crowdcut_status fail_temporary(crowdcut_error *err)
{
    return crowdcut_fail(err, CROWDCUT_ERR_SYSTEM,
                         "cannot write a temporary file in %s: %s; set TMPDIR to another folder",
                         g_get_tmp_dir(), g_strerror(errno));
}

crowdcut_status nameless_file_open(nameless_file *self, crowdcut_error *err)
{
    g_autofree char *name = g_build_filename(g_get_tmp_dir(), "crowdcut-XXXXXX", NULL);
    self->descriptor = g_mkstemp_full(name, O_RDWR | O_CLOEXEC, 0600);
    if (self->descriptor < 0)
        return fail_temporary(err);
    unlink(name);
    g_snprintf(self->path, sizeof self->path, "/proc/self/fd/%d", self->descriptor);
    return CROWDCUT_OK;
}

crowdcut_status nameless_file_append(const nameless_file *self, const void *bytes, size_t size,
                                     crowdcut_error *err)
{
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(self->descriptor, (const char *)bytes + done, size - done);
        if (written < 0)
            return fail_temporary(err);
        done += (size_t)written;
    }
    return CROWDCUT_OK;
}

void nameless_file_close(nameless_file *self)
{
    if (self->path[0])
        close(self->descriptor);
    self->path[0] = '\0';
}

char *file_state(const char *path)
{
    struct stat file = {0};
    stat(path, &file);
    if (!S_ISREG(file.st_mode))
        return g_strdup("");
    return g_strdup_printf("%ju %ju %jd %jd.%ld %jd.%ld", (uintmax_t)file.st_dev,
                           (uintmax_t)file.st_ino, (intmax_t)file.st_size,
                           (intmax_t)file.st_mtim.tv_sec, file.st_mtim.tv_nsec,
                           (intmax_t)file.st_ctim.tv_sec, file.st_ctim.tv_nsec);
}
