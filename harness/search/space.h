/* The configurations that a search may choose from, as a tree: a branch for each partitioner at
 * each level, and below it one layer for each setting. */
#pragma once

#include "harness/study/study.h"

enum { SPACE_MAX_AXES = CROWDCUT_MAX_PARAMS + 4 };

/* The options are interned, so that equal ones of different branches are one pointer. Each is a
 * sector size, or what to append to the partitioner: ":every=5". The first is the default. */
typedef struct axis {
    const char *key; /* NULL for the sector size */
    GPtrArray *options;
} axis;

typedef struct branch {
    char *partitioner; /* with the keys that are fixed */
    int axis_count;
    axis axes[SPACE_MAX_AXES];
} branch;

typedef struct leaf {
    guint branch;
    guint option[SPACE_MAX_AXES];
} leaf;

typedef struct space_bounds {
    const GPtrArray *partitioners;
    unsigned levels; /* a bit for each that is allowed */
    /* The only axis is then the interval. Its options are the default, every frame, never, and
     * those between. */
    bool intervals_only;
    bool spares_costly; /* those with the costliest calls get no interval below their own */
    int ranks;          /* for the grids of ranks; 0 to leave those out */
    size_t source;
} space_bounds;

/* Within --every, --interval, --linger and --sector-size. *out is an array of branch, which
 * may be empty, and which the caller releases with g_array_unref, even on failure. */
crowdcut_status space_create(const study *study, const space_bounds *bounds, GArray **out,
                             crowdcut_error *err);

/* How many leaves lie below a node that has fixed `depth` of the branch's axes. */
double branch_leaves(const branch *self, int depth);
double space_leaves(const GArray *space);

/* Sets the request's partitioner and sector size to the leaf's. */
void space_configure(const GArray *space, const leaf *leaf, run_request *request);
