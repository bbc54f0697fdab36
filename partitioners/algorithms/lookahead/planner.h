/* Lookahead at levels agents and sectors. */
#pragma once

#include "partitioners/algorithms/lookahead/budget.h"
#include "partitioners/algorithms/lookahead/forecast/flows.h"
#include "partitioners/algorithms/lookahead/forecast/hypergraph.h"
#include "partitioners/algorithms/lookahead/forecast/motion.h"
#include "partitioners/algorithms/lookahead/pace.h"

typedef struct planner {
    float foresight;
    pace pace;
    budget budget;
    motion agents;
    flows sectors;
    struct {
        uint64_t random;
        double called_at;
        double newcomer_at; /* the tick at which agents last appeared */
        double agents;
        int ranks_used;
        double remapped_at; /* the tick at which a partition from scratch was last tried */
        double remap_wait, regret;
    } notes;
    sight sight;
    hypergraph graph;
} planner;

/* These take a zeroed planner, and fit crowdcut_partitioner_type. */
crowdcut_status planner_start(planner *self, const crowdcut_setup *setup, crowdcut_error *err);
crowdcut_status planner_assign(planner *self, const crowdcut_call *call, int *owner,
                               crowdcut_error *err);
void planner_checkpoint(planner *self, crowdcut_archive *archive);
void planner_stop(planner *self);
