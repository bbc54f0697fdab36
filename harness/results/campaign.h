/* What every command that fills a results folder with replays needs round its own work. */
#pragma once

#include "harness/cli/command.h"
#include "harness/results/folder.h"
#include "harness/workers/pool.h"

typedef struct campaign {
    settings *settings;
    pool *pool;
    folder *folder;     /* a temporary one for --dry-run */
    size_t failed_runs; /* the work adds to this */
} campaign;

/* Starts the workers, opens the folder, guards it against signals, and does the work. */
exit_code campaign_run(settings *settings,
                       crowdcut_status (*work)(campaign *self, crowdcut_error *err));
