/* When to plan, and how far ahead. */
#pragma once

#include "partitioners/algorithms/lookahead/forecast/timetable.h"
#include "partitioners/crowdcut.h"

typedef struct headcount {
    double agents, migrants, imbalance;
} headcount;

/* What a plan did. */
typedef struct repair {
    double stale, fresh; /* the overhead expected until the next plan, without it and with it */
    double work;         /* pins and stakes handled */
} repair;

/* Starts as {0}, but for the two settings. Times are in ticks. */
typedef struct pace {
    double staleness, effort;
    double started_at, planned_at, period;
    double debt;         /* how long it takes to earn the work that is spent already */
    headcount planned;   /* just after the last plan */
    bool is_provisional; /* the last plan was searched for with less than the full horizon */
} pace;

headcount headcount_take(const crowdcut_call *call, const int *owner);

/* The crowd has grown so much that the last plan is worthless, or there was none. */
bool pace_is_overrun(const pace *self, headcount now);

bool pace_is_due(const pace *self, const crowdcut_call *call, headcount now);

/* The last plan was final and moved nobody, and the loads are as it left them. */
bool pace_is_settled(const pace *self, headcount now);

/* Opens a plan. */
timetable pace_timetable(pace *self, const crowdcut_call *call, bool is_searched);

/* Closes a plan, and sets the period until the next. */
void pace_adapt(pace *self, const crowdcut_call *call, const int *owner, repair made);
