/* Temporary files, and failures of file operations. */
#pragma once

#include <errno.h>
#include <glib.h>
#include <stdio.h>

#include "partitioners/crowdcut.h"

/* These give the reason from errno. */
crowdcut_status fail_read(const char *path, crowdcut_error *err);
crowdcut_status fail_write(const char *path, crowdcut_error *err);

/* Closes the file, and reports any write to it that failed. */
crowdcut_status close_written(FILE *file, const char *path, crowdcut_error *err);

/* A file in $TMPDIR that vanishes once nobody has it open, however the program ends. */
typedef struct nameless_file {
    int descriptor;
    char path[32]; /* opens it again within this process; empty while it is closed */
} nameless_file;

crowdcut_status nameless_file_open(nameless_file *self, crowdcut_error *err);
crowdcut_status nameless_file_append(const nameless_file *self, const void *bytes, size_t size,
                                     crowdcut_error *err);
void nameless_file_close(nameless_file *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(nameless_file, nameless_file_close)
