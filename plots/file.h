/* Whole files and folders, with failures as a status. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "partitioners/crowdcut.h"

/* The file appears whole or not at all. */
crowdcut_status file_write(const char *path, const void *bytes, size_t size, crowdcut_error *err);

/* Succeeds if it is there already. */
crowdcut_status file_make_folder(const char *path, crowdcut_error *err);

/* The caller owns *out. */
crowdcut_status file_read(const char *path, GBytes **out, crowdcut_error *err);

/* A link counts, wherever it leads. */
bool file_is_in(const char *folder, const char *name);

/* Removes a file, or a folder with all in it, without following links. */
void file_remove_tree(const char *path);
