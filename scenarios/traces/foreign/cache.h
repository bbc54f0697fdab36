/* Keeps the .trace files of recent imports in the user's cache folder. An entry's name is a hash of
 * all that the import depends on: the files' bytes, the options and the program. So an entry is
 * never stale. Whatever goes wrong here, the files are merely imported again. */
#pragma once

#include "scenarios/traces/foreign/reading.h"

/* Starts as {0}, and stays so where there is no cache. */
typedef struct import_cache {
    char *folder;
    int64_t limit;  /* in bytes */
    char *states;   /* of the files before they were hashed */
    char *paths[2]; /* the second is for an import that hangs on the world's options */
} import_cache;

/* For a reading that is just opened. `beside` stands for the logs that it will look at. True if it
 * has written the trace. */
bool cache_fetch(import_cache *self, const reading *from, const char *beside,
                 const char *trace_path);

void cache_store(const import_cache *self, const reading *from, const char *trace_path);

void cache_clear(import_cache *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(import_cache, cache_clear)
