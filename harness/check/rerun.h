/* Makes the runs of a results folder again, and may accept them as the new baseline. */
#pragma once

#include "harness/results/folder.h"
#include "harness/results/manifest.h"
#include "harness/workers/pool.h"
#include "reports/regression/baseline.h"

typedef struct rerun {
    const char *path;       /* of the baseline's folder */
    json_t *recorded, *now; /* its manifest, and one for the reruns */
    baseline *before;
    GPtrArray *owned; /* the files that --update may renew */
    folder *folder;
    study *study;
    GArray *runs; /* of run_result, one for each of the baseline's, as gate_judge takes them */
} rerun;

/* Adds what the baseline records to the settings, and makes the runs. With --update, the work is
 * done in the baseline's folder. The caller clears *self, even on failure. */
crowdcut_status rerun_baseline(rerun *self, const char *path, settings *settings, pool *pool,
                               crowdcut_error *err);
void rerun_clear(rerun *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rerun, rerun_clear)

/* Appends a sentence to `notes` for each version, input file and method that has changed. */
void rerun_list_changes(const rerun *self, GPtrArray *notes);

/* Whether --update draws the plots and the report again. */
bool rerun_is_redrawn(const rerun *self);

/* Whether `compare` made the baseline. */
bool rerun_is_comparison(const rerun *self);

/* Renews those of the folder's files that replay can make, and adds none. Each is replaced in one
 * step, so whenever this is interrupted, the folder is a whole baseline. */
crowdcut_status update_baseline(rerun *made, crowdcut_error *err);
