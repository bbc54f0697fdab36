/* The options that only a live run has. */
#pragma once

#include "harness/cli/settings.h"

typedef enum sync_mode { SYNC_PARTIAL, SYNC_NEIGHBOURS, SYNC_FULL, SYNC_MODE_COUNT } sync_mode;

extern const char *const sync_names[SYNC_MODE_COUNT];

typedef struct live_terms {
    sync_mode sync;
    bool check;
    double agent_work_s; /* for each tick and unit of weight */
    size_t agent_bytes;
    const char *pictures; /* their folder, or NULL */
    int64_t picture_every;
} live_terms;

extern const option_group live_options;  /* --sync, --no-check, --frames */
extern const option_group agent_options; /* --agent-work, --agent-bytes */

/* For a run of that many frames. *out borrows from the settings. */
crowdcut_status live_terms_read(const settings *settings, int64_t frames, live_terms *out,
                                crowdcut_error *err);
