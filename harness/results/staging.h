/* Moves finished files from where they were written into the results folder. The manifest lists
 * them and goes last, so a folder that has one is complete. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "partitioners/crowdcut.h"

/* Call before the work. Refuses a folder in which one of the manifest's inputs has the name of a
 * table or report that the command writes. */
crowdcut_status staging_check_inputs(const json_t *manifest, const char *folder,
                                     const char *command, bool assignments, crowdcut_error *err);

/* Adds the list of files to the manifest, and saves it. They take the place of the folder's earlier
 * results; anything else that is in the way is renamed. */
crowdcut_status staging_commit(const char *staging, const char *folder, json_t *manifest,
                               crowdcut_error *err);

/* Replaces those of the folder's results that are staged anew, each in one
 * step, and then its manifest. Only plots/ may gain or lose files. */
crowdcut_status staging_renew(const char *staging, const char *folder, json_t *manifest,
                              crowdcut_error *err);

/* Removes what an interrupted command has staged, and what of that it had moved already. */
void staging_discard(const char *staging, const char *folder);
