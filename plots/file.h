/* Whole files in and out, with failures as a status. */
#pragma once

#include <glib.h>

#include "partitioners/crowdcut.h"

/* The file appears whole or not at all. */
crowdcut_status file_write(const char *path, const void *bytes, size_t size, crowdcut_error *err);

/* Succeeds if it is there already. */
crowdcut_status file_make_folder(const char *path, crowdcut_error *err);

/* The caller owns *out. */
crowdcut_status file_read(const char *path, GBytes **out, crowdcut_error *err);
