/* How agents have lately flowed between sectors, as far as the census tells. Rates are per tick,
 * and averaged over the recent past. */
#pragma once

#include "partitioners/algorithms/lookahead/forecast/horizon.h"
#include "partitioners/algorithms/shared/items.h"

typedef struct sector_history {
    float agents, usual_agents, trend;
    float empty_ticks, longest_gap; /* so far, and before anybody came again */
    float drift[CROWDCUT_MAX_AXES]; /* the sum of the rates of arrival, each times its direction */
    schedule path;                  /* from the last plan */
} sector_history;

typedef struct edge {
    uint64_t key;   /* the lower sector, then the higher */
    float up, down; /* the rates to the higher and to the lower */
} edge;

static inline int edge_lower(edge self)
{
    return (int)(self.key >> 32);
}

static inline int edge_higher(edge self)
{
    return (int)(uint32_t)self.key;
}

/* Starts as {0}. */
typedef struct flows {
    VECTOR(sector_history) sectors;
    VECTOR(edge) edges; /* in ascending order */
    double tick;
    double stay_ticks; /* of an agent in a sector, on average */
} flows;

/* Must see every call. False if memory ran out, as below. */
bool flows_observe(flows *self, const crowdcut_call *call);

/* The agents a tick who cross between the sectors of two ranks. */
double flows_crossings(const flows *self, const int *owner);

/* Hands each deserted sector to the rank whose agents are likely to enter it, which moves nobody.
 */
bool flows_clear_the_way(const flows *self, const crowdcut_call *call, int *owner);

void flows_release(flows *self);
