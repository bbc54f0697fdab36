/* Preloaded, this kills a program just before it renames or removes a file for the time that the
 * variable CUT_SHORT_AT numbers. Its children are spared. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static long changes_left;

__attribute__((constructor)) static void read_limit(void)
{
    const char *limit = getenv("CUT_SHORT_AT");
    changes_left = limit ? strtol(limit, NULL, 10) : 0;
    unsetenv("CUT_SHORT_AT");
}

static void count_change(void)
{
    if (--changes_left == 0)
        raise(SIGKILL);
}

__attribute__((visibility("default"))) int rename(const char *old, const char *new)
{
    count_change();
    return renameat(AT_FDCWD, old, AT_FDCWD, new);
}

__attribute__((visibility("default"))) int remove(const char *filename)
{
    count_change();
    return unlink(filename) == 0 ? 0 : rmdir(filename);
}
