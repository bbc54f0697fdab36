/* The settings that `tune` may choose from, as a tree: a branch for each partitioner at each level,
 * and below it one layer for each setting. */
#pragma once

#include "harness/study/study.h"

enum { SPACE_MAX_AXES = CROWDCUT_MAX_PARAMS + 3 };

typedef struct axis {
    const char *key;    /* a partitioner's key, or NULL for the sector size */
    GPtrArray *options; /* interned text, so equal options of different branches are one pointer */
} axis;

typedef struct branch {
    char *partitioner; /* with the keys that are fixed */
    int axis_count;
    axis axes[SPACE_MAX_AXES];
} branch;

/* Option 0 of each axis is its default. */
typedef struct leaf {
    guint branch;
    guint option[SPACE_MAX_AXES];
} leaf;

/* For the study's first source, within -p, --level, --every and --sector-size. *out is an array of
 * branch, which the caller releases with g_array_unref, even on failure. */
crowdcut_status space_create(const study *study, GArray **out, crowdcut_error *err);

/* How many leaves lie below a node that has fixed `depth` of the branch's axes. */
double branch_leaves(const branch *self, int depth);
double space_leaves(const GArray *space);

/* Adds the run that a leaf stands for. The request's partitioner and sector size are ignored. */
crowdcut_status space_add_run(const GArray *space, const leaf *leaf, run_request request,
                              study *study, crowdcut_error *err);
