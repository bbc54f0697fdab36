/* The two initial partitions of the thesis: Lloyd's k-means, and recursive graph growing. */
#pragma once

#include "partitioners/algorithms/thesis/common/centre_tree.h"

/* The state of the algorithms that start from k-means. */
typedef struct clusters {
    int occupied_at_start;
    point centres[];
} clusters;

#define START_ROUNDS_PARAM                                                                         \
    {                                                                                              \
        "start_rounds", CROWDCUT_PARAM_INTEGER, 20, 1, 10000, NULL,                                \
            "most rounds of k-means for the first partition"                                       \
    }

/* Draws centres at random agents, of whom there must be some, and iterates. */
crowdcut_status lloyd_start(clusters *self, const crowdcut_call *call, int rounds, int *owner,
                            crowdcut_error *err);

/* Each round moves the centres to their agents, and then the occupied items to the nearest centre.
 * The empty items follow at the end. */
crowdcut_status lloyd_improve(clusters *self, const crowdcut_call *call, int rounds, int *owner,
                              crowdcut_error *err);

/* Moves each centre to the mean of its rank's agents, if it has any. */
void lloyd_recentre(clusters *self, const crowdcut_call *call, const int *owner, arena *memory);

/* Bisects the heaviest part until there is one for each rank. Each part is connected within each
 * connected component of the world. */
crowdcut_status graph_growing_start(const crowdcut_call *call, int *owner, crowdcut_error *err);
