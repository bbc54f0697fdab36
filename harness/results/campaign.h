/* What every command that fills a results folder with replays needs round its own work. */
#pragma once

#include "harness/results/resume.h"
#include "harness/workers/pool.h"

typedef struct campaign {
    const command *command;
    settings *settings;
    pool *pool;
    folder *folder; /* a temporary one for --dry-run */
    study *study;   /* the work creates it, and the campaign destroys it */
    json_t *manifest;
    size_t failed_runs;
} campaign;

/* Starts the workers, opens the folder, and does the work. */
exit_code campaign_run(const command *command, settings *settings,
                       crowdcut_status (*work)(campaign *self, crowdcut_error *err));

/* Call this once the study has its sources. If --resume finds the folder complete, it says so, and
 * the work has nothing left to do. */
crowdcut_status campaign_begin(campaign *self, bool resumable, crowdcut_error *err);

/* Commits what is staged, and prints the findings and the study's failures. */
crowdcut_status campaign_end(campaign *self, const char *findings, bool has_report,
                             crowdcut_error *err);
