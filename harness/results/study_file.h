/* Settings kept in a file: a study that a user wrote, or the manifest of earlier results. */
#pragma once

#include "harness/cli/command.h"

/* Adds the file's sources and options to the settings, where these have none of their own. `path`
 * may also be a results folder. The file's paths are relative to `base`, or if that is NULL to the
 * file's own folder. A manifest's options that the command lacks are left out. */
crowdcut_status study_file_load(const command *command, const char *path, const char *base,
                                settings *settings, crowdcut_error *err);
