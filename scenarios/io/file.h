/* Whole files, folders and temporary files, with failures as a status. */
#pragma once

#include <errno.h>
#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

#include "partitioners/crowdcut.h"

/* The file appears whole or not at all. */
crowdcut_status file_write(const char *path, const void *bytes, size_t size, crowdcut_error *err);

/* Succeeds if it is there already. */
crowdcut_status file_make_folder(const char *path, crowdcut_error *err);

/* The caller owns *out. */
crowdcut_status file_read(const char *path, GBytes **out, crowdcut_error *err);

/* A link counts, wherever it leads. */
bool file_is_in(const char *folder, const char *name);

/* Whether both paths lead to one file or folder. */
bool file_is_same(const char *a, const char *b);

/* Text that changes whenever a plain file does, as far as its clock can tell; empty for anything
 * else. The caller releases it with g_free. */
char *file_state(const char *path);

/* Removes a file, or a folder with all in it, without following links. */
void file_remove_tree(const char *path);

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
