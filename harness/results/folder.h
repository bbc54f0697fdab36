/* A results folder. Work goes on in a hidden folder within it, and finished files move out of there
 * at the end, so none is ever seen half written, and an interrupted study can resume. While it is
 * open, a signal tidies it and ends the process. */
#pragma once

#include <jansson.h>

#include "harness/cli/settings.h"

typedef struct folder {
    char *path;
    char *work;      /* for journals and scratch files; removed at the end */
    char *staging;   /* the command writes its results here */
    char *displaced; /* interrupted work, which --force removes once this command gets going */
    bool resumed;    /* it holds the work of an earlier, interrupted command */
    bool complete;   /* --resume found that the earlier command had finished */
    bool made;       /* by this command */
    bool keeps_work; /* on a failure or a signal */
    bool begun;      /* the same command with --resume would go on */
    int lock;
} folder;

/* Follows --out, --force and --resume. The caller owns *out, even on failure. */
crowdcut_status folder_open(const settings *settings, folder **out, crowdcut_error *err);

/* A folder in the system's temporary one, for work that leaves no results. */
crowdcut_status folder_open_temporary(folder **out, crowdcut_error *err);

/* From now on, a failure or a signal leaves the work in place and says how to resume it. */
void folder_keep_work(folder *self);

/* Whether it holds an earlier command's results. */
bool folder_has_results(const folder *self);

/* As staging_commit. Signals are ignored from here on. */
crowdcut_status folder_commit(folder *self, json_t *manifest, crowdcut_error *err);

/* Prints what a command found, and where its results are. */
void folder_announce(const folder *self, const char *findings, bool has_report);

/* Removes the work, unless it is kept and was not committed. */
void folder_close(folder *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(folder, folder_close)
