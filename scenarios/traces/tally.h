/* Counts the agents, rows and frames of a movement, and finds its extent. */
#pragma once

#include <glib.h>
#include <math.h>

#include "scenarios/source.h"

#define EMPTY_EXTENT ((extent){{INFINITY, -INFINITY, INFINITY, -INFINITY, 0, 0}})

static inline void extent_add(extent *self, double x, double y)
{
    *self = (extent){
        {MIN(x, self->xmin), MAX(x, self->xmax), MIN(y, self->ymin), MAX(y, self->ymax), 0, 0}};
}

typedef struct tally {
    scale scale;
    source_facts facts;
    int64_t peak_agents;
    int recorded_ranks;
    bool has_weights, has_ranks;
    GArray *newcomers; /* uint64_t: the ids that the last frame was the first to hold */
    GArray *present;   /* uint64_t: all of its ids */
    GHashTable *known;
} tally;

tally tally_start(const source_info *info);
void tally_add(tally *self, const frame *next);
void tally_clear(tally *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tally, tally_clear)
