/* Lloyd's k-means on items weighted by their agents (Thiel, 2013, §2.3.3.2 and §4.2.2). */
#pragma once

#include "partitioners/algorithms/shared/nearest.h"
#include "partitioners/crowdcut.h"

/* The state of the algorithms that start from k-means. */
typedef struct clusters {
    int occupied_at_start;
    point centres[CROWDCUT_MAX_RANKS];
} clusters;

#define CLUSTERS_START_PARAM                                                                       \
    {                                                                                              \
        "start_rounds", CROWDCUT_PARAM_INTEGER, 20, 1, 10000, NULL,                                \
            "most rounds of k-means for the first partition"                                       \
    }

/* Draws centres at random agents, of whom there must be some, and iterates. */
crowdcut_status clusters_start(clusters *self, const crowdcut_call *call, int rounds, int *owner,
                               crowdcut_error *err);

/* Each round moves the centres to their agents, and then the occupied items to the nearest centre.
 * The empty items follow at the end. */
crowdcut_status clusters_improve(clusters *self, const crowdcut_call *call, int rounds, int *owner,
                                 crowdcut_error *err);

/* Moves each centre to the mean of its rank's agents, if it has any. */
void clusters_recentre(clusters *self, const crowdcut_call *call, const int *owner, arena *memory);
