/* Counts the agents, rows and frames of a movement, and finds its extent. */
#pragma once

#include "scenarios/traces/motion.h"
#include "scenarios/traces/spread.h"

typedef struct tally {
    scale scale;
    source_facts facts;
    int64_t peak_agents;
    int recorded_ranks;
    double period[3]; /* as motion_measure takes it */
    bool has_weights, has_ranks;
    GArray *newcomers;    /* uint64_t: the ids that the last frame was the first to hold */
    GArray *present;      /* uint64_t: all of its ids */
    GHashTable *departed; /* id to the frame in which it last went missing */
    spread spread;
    probes probes;             /* of the last frame, if its interval is measured */
    double strides, intervals; /* sums over those */
} tally;

tally tally_start(const source_info *info);
void tally_add(tally *self, const frame *next);

/* The extent, without the few positions that are far from all others. */
extent tally_bulk(const tally *self);

/* The mean of the intervals' strides, as a length. */
double tally_stride(const tally *self);

void tally_clear(tally *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tally, tally_clear)
