/* manifest.json: what was run, on which inputs, by which program. */
#pragma once

#include "harness/cli/command.h"
#include "harness/study/study.h"
#include "scenarios/io/json.h"

#define MANIFEST_NAME "manifest.json"

extern const document_format MANIFEST_FORMAT;

/* Describes a study whose sources are added, with the command's options that bear on results.
 * Inputs are located relative to the folder. The caller owns *out. */
crowdcut_status manifest_create(const command *command, const study *study, const char *folder,
                                json_t **out, crowdcut_error *err);

/* A new object of the options that bear on results or, with `wishes`, of the lasting ones. */
json_t *manifest_settings(const command *command, const settings *settings, bool wishes);

/* A new object of the versions of the program and its libraries. */
json_t *manifest_versions(void);

/* Release with g_free. */
char *manifest_hash_of(const void *bytes, size_t size);

/* These set a member to a file's hash, and to the texts in sorted order. */
crowdcut_status manifest_set_hash(json_t *object, const char *key, const char *path,
                                  crowdcut_error *err);
void manifest_set_list(json_t *manifest, const char *key, const GPtrArray *texts);
