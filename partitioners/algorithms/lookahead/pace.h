/* When to plan, and how far ahead. */
#pragma once

#include "partitioners/algorithms/lookahead/forecast/horizon.h"
#include "partitioners/algorithms/shared/items.h"

typedef struct headcount {
    double agents, migrants, newcomers;
    double mean_load, imbalance;
} headcount;

/* `memory` fails if it runs out. */
headcount headcount_take(const crowdcut_call *call, const int *owner, arena *memory);

/* Starts as {0}, but for the first two. Times are in ticks. */
typedef struct pace {
    double staleness, effort;
    double started_at, planned_at, period;
    double price;        /* of the last plan */
    headcount planned;   /* just after the last plan */
    bool is_provisional; /* a later plan might do more, even if nothing has changed */
} pace;

/* Whether the crowd has grown so much that the old partition is worthless. */
bool pace_is_overrun(const pace *self, headcount now);

bool pace_is_due(const pace *self, const crowdcut_call *call, headcount now);

/* Whether the last plan moved nobody, and the loads are as it left them. */
bool pace_is_settled(const pace *self, headcount now);

horizon pace_horizon(pace *self, const crowdcut_call *call);

/* What a plan found and did: the costs of a tick before and after it, and its own work and price.
 */
typedef struct repair {
    double stale, fresh, work, price;
} repair;

void pace_adapt(pace *self, const crowdcut_call *call, headcount now, repair made, double shortest);
