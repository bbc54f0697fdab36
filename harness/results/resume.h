/* --resume. A study leaves a manifest among its work, and goes on only if nothing has changed. */
#pragma once

#include "harness/results/folder.h"
#include "harness/results/manifest.h"

/* Where --resume comes with no sources or settings, takes those with which the folder was begun. */
crowdcut_status resume_recall(const command *command, const folder *folder, settings *settings,
                              crowdcut_error *err);

/* Makes the folder resumable, or refuses if it was begun with other settings, inputs or code. The
 * manifest and the settings of a resumed study get the command line that began it. */
crowdcut_status resume_begin(const command *command, json_t *manifest, settings *settings,
                             folder *folder, crowdcut_error *err);
