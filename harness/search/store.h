/* Keeps the peers' runs from one benchmark to the next, in a file for each source with its options
 * and prices. Only built-in partitioners that read no file are kept, since others may change. */
#pragma once

#include "harness/study/study.h"

typedef struct store store;

/* Without --store, it is a folder in the user's cache that belongs to this very build, or
 * `fallback` if there is no cache. With it, the runs hold for every build of the same version and
 * libraries. The caller owns *out, even on failure. */
crowdcut_status store_open(const settings *settings, const char *fallback, store **out,
                           crowdcut_error *err);
void store_close(store *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(store, store_close)

/* A path in the store, whose name is `name`, a hash of `identity` and of the source options in
 * `own`, and the ending. The caller releases it with g_free. */
crowdcut_status store_path(const store *self, const char *name, const settings *own,
                           const json_t *identity, const char *ending, char **out,
                           crowdcut_error *err);

/* Marks the study's latest run as done if it is stored, and else notes it for store_save. */
crowdcut_status store_recall(store *self, study *study, crowdcut_error *err);

/* Call it when the noted runs are done. */
crowdcut_status store_save(store *self, const study *study, crowdcut_error *err);

/* How many runs were recalled. */
guint store_recalled(const store *self);
const char *store_folder(const store *self);
