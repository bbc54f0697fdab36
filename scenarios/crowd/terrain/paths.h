/* Ways along the links of a visibility graph. */
#pragma once

#include "scenarios/crowd/terrain/visibility.h"

/* At one corner, the way on to some destination. */
typedef struct path_node {
    float distance; /* INFINITY if there is no way */
    int32_t next;   /* NO_CORNER where the destination comes next */
} path_node;

typedef struct near_node {
    int32_t corner;
    path_node way;
} near_node;

/* The ways from all corners to one destination. */
typedef struct paths {
    const path_node *tree; /* by corner, for those that are not near; may be NULL */
    float beyond;          /* from the tree's root to the destination */
    size_t near_count;
    near_node near[]; /* in order of corner */
} paths;

/* Completes path nodes, one for each corner, of which only the last ones on each way are set. */
void paths_complete(const visibility_graph *graph, path_node *tree);

/* The ways to one corner, worked out on first use. Safe on several threads. */
const paths *paths_to(const visibility_graph *graph, int32_t corner);

/* From a corner that is not near, the way and its length are a little longer than the shortest. */
bool paths_are_near(const paths *self, int32_t corner);
path_node paths_from(const paths *self, int32_t corner);
