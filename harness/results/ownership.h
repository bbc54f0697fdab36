/* The rule for all output: crowdcut removes or replaces only what a record of its own says that it
 * wrote, and only while that is unchanged. Anything else is the user's, and is left alone or, if it
 * is in the way, renamed to NAME.~1~. Links are the user's, and are never followed to remove. */
#pragma once

#include "harness/cli/settings.h"

/* Results, whose record is the manifest. Names are paths from the folder. */

/* The files in a folder and below it, in order. The caller owns the array. */
GPtrArray *files_within(const char *folder);

/* Those files of `folder` that are as the manifest in `manifest_folder` lists them. The caller owns
 * the array. */
GPtrArray *owned_files(const char *folder, const char *manifest_folder);

/* For a name from owned_files. Folders that it leaves empty go too. */
void owned_remove(const char *folder, const char *name);

/* Moves a file from one folder to another, and sets aside whatever is in its way. */
crowdcut_status owned_move(const char *from, const char *to, const char *name, crowdcut_error *err);

/* Work folders, whose record is a marker in them. */

bool owned_is_work(const char *path);
crowdcut_status owned_make_work(const char *path, crowdcut_error *err);
void owned_remove_work(const char *path);

/* Files that are added one by one, whose record is a list beside them. */

crowdcut_status owned_add(const char *folder, const char *name, GBytes *content,
                          crowdcut_error *err);
void owned_remove_added(const char *folder);

/* A file that the user names. */

/* Refuses one that exists, unless --force asks to replace it and it is neither an input nor part of
 * a results folder. */
crowdcut_status owned_check_file(const settings *settings, const char *path, crowdcut_error *err);

/* A report in XML or Markdown is its own record: its last line is a comment with its hash. The
 * check refuses a file that is neither empty nor an earlier report, which matches `pattern`. */
crowdcut_status owned_check_report(const settings *settings, const char *path, const char *pattern,
                                   crowdcut_error *err);
crowdcut_status owned_write_report(const char *path, const char *text, crowdcut_error *err);
