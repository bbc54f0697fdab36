/* The visibility graph: a node just off each corner that juts into the floor, and links between
 * those that see each other. Shortest ways bend only there. */
#pragma once

#include "scenarios/crowd/terrain/walls.h"

enum { NO_CORNER = -1, MAX_CORNERS = 10000 };

/* At one corner, the way on to some destination. */
typedef struct path_node {
    float distance; /* INFINITY if there is no way */
    int32_t next;   /* NO_CORNER where the destination comes next */
} path_node;

typedef struct corner_link {
    int32_t to;
    float length;
} corner_link;

typedef struct visibility_graph {
    walls *walls;
    int32_t count;
    point *at;
    vector *gate;       /* from each node across its passage, clear of all walls */
    GArray **links;     /* of corner_link: from each corner, to enough of those that it sees */
    path_node **tables; /* for visibility_paths_to */
} visibility_graph;

/* Fails if there are more than MAX_CORNERS. The caller owns *out. */
crowdcut_status visibility_create(const region *floor, visibility_graph **out, crowdcut_error *err);
void visibility_destroy(visibility_graph *self);

/* Completes path nodes, one for each corner, of which only the last ones on each way are set. */
void visibility_shortest_paths(const visibility_graph *self, path_node *tree);

/* The path nodes to one corner, worked out on first use. Safe on several threads. */
const path_node *visibility_paths_to(const visibility_graph *self, int32_t corner);
