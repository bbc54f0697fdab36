/* Lookahead at level regions. */
#pragma once

#include "partitioners/algorithms/lookahead/regions/tree.h"

typedef struct sighting {
    uint64_t id;
    int holder;
    point at;
} sighting;

/* Shares and loads are fractions of the mean load of the parts in use. */
typedef struct part_history {
    double share;  /* 1, or 0 for an idle rank */
    double load;   /* as the last call left it */
    double growth; /* of the load in a tick, while the cuts stand */
} part_history;

typedef struct tiler {
    float foresight, effort;
    VECTOR(sighting) sightings; /* this rank's agents at the last call */
    VECTOR(part_history) parts;
    VECTOR(cut_history) cuts;
    VECTOR(crowdcut_cut) rival;
    struct {
        double called_at, started_at, rest;
        double tried_at, regret; /* of the rival trees */
        int rival_ranks;         /* that it uses; 0 without a rival */
        double agents;           /* when the tree was made */
    } notes;
} tiler;

/* These take a zeroed tiler, and fit crowdcut_partitioner_type. */
crowdcut_status tiler_cut(tiler *self, const crowdcut_call *call, crowdcut_cut *cuts, int *owner,
                          crowdcut_error *err);
void tiler_checkpoint(tiler *self, crowdcut_archive *archive);
void tiler_stop(tiler *self);
