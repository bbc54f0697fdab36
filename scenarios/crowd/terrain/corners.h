/* The visibility graph: a node just off each corner that juts into the floor, and links between
 * those that see each other. Shortest ways bend only there. */
#pragma once

#include "scenarios/crowd/terrain/walls.h"

enum { NO_CORNER = -1, MAX_CORNERS = 10000 };

/* At one corner, the way on to some destination. */
typedef struct signpost {
    float distance; /* INFINITY if there is no way */
    int32_t next;   /* NO_CORNER where the destination comes next */
} signpost;

typedef struct corner_link {
    int32_t to;
    float length;
} corner_link;

typedef struct corners {
    walls *walls;
    int32_t count;
    point *at;
    GArray **links;    /* of corner_link: from each corner, to enough of those that it sees */
    signpost **tables; /* for corners_towards */
} corners;

/* Fails if there are more than MAX_CORNERS. The caller owns *out. */
crowdcut_status corners_create(const region *floor, corners **out, crowdcut_error *err);
void corners_destroy(corners *self);

/* Completes signposts, one for each corner, of which only the last ones on each way are set. */
void corners_spread(const corners *self, signpost *posts);

/* The signposts to one corner, worked out on first use. Safe on several threads. */
const signpost *corners_towards(const corners *self, int32_t corner);
