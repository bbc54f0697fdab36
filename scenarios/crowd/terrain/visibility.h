/* The visibility graph: a node just off each corner that juts into the floor, and links between
 * those that see each other. Shortest ways bend only there. */
#pragma once

#include "scenarios/crowd/terrain/sightlines.h"

enum { NO_CORNER = -1 };

typedef struct corner_link {
    int32_t to;
    float length;
} corner_link;

typedef struct visibility_graph {
    walls *walls;
    int32_t count;
    point *at;
    vector *gate;   /* from each node across its passage, clear of all walls */
    GArray **links; /* of corner_link: from each corner, to enough of those that it sees */
    sightlines *sight;
    struct paths **paths; /* these two are by corner, and paths.c fills them */
    struct path_node **hub_trees;
} visibility_graph;

visibility_graph *visibility_create(const region *floor);
void visibility_destroy(visibility_graph *self);
