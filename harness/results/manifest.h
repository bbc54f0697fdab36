/* manifest.json: what was run, on which inputs, by which program. */
#pragma once

#include "harness/cli/command.h"
#include "harness/results/folder.h"
#include "harness/study/study.h"
#include "metrics/document.h"

#define MANIFEST_NAME "manifest.json"

extern const document_format MANIFEST_FORMAT;

/* Describes a study whose sources are added, with the command's options that bear on results.
 * Inputs are located relative to the folder. The caller owns *out. */
crowdcut_status manifest_create(const command *command, const study *study, const folder *folder,
                                json_t **out, crowdcut_error *err);

/* The program's and its libraries'. The caller owns the object. */
json_t *manifest_versions(void);

/* Makes the folder resumable, or refuses if it was begun with other settings, inputs or code.
 * A resumed study keeps the command line that began it. */
crowdcut_status manifest_begin(json_t *manifest, study *study, folder *folder, crowdcut_error *err);

/* Adds the workers and the list of staged files, stages the manifest, and commits the folder. */
crowdcut_status manifest_commit(json_t *manifest, const study *study, folder *folder,
                                crowdcut_error *err);

/* The names of the results beside a manifest; none if it cannot be read. Release with g_strfreev.
 */
char **manifest_listed_files(const char *path);
