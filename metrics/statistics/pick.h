/* Which rank count to use, and over which prices a pick holds. A series is an array of the cases
 * that differ only in their rank count, in ascending order. */
#pragma once

#include "metrics/statistics/case.h"

/* More ranks pay while each doubling shortens a tick to this fraction or less. */
#define PAYING_DOUBLING 0.9

/* A price, with the part of the overhead that it makes and the metric that it is paid for. */
typedef struct price_info {
    const char *name;   /* as in --costs */
    size_t offset;      /* in crowdcut_costs */
    metric part, count; /* METRIC_COUNT if no metric counts it */
    const char *paid_for;
} price_info;

/* Ends with {0}. */
extern const price_info price_infos[];

double price_of(const results *study, const price_info *price);

/* Whether the runs show what it is paid for. Only such a price has a range. */
bool price_can_vary(const results *study, const price_info *price);

/* Whether every rank count has a job of the same size, so that their ticks can be compared. */
bool series_is_strong_scaling(const GPtrArray *series, crowdcut_level level);

/* The last case that pays over those before it; NULL if none has a leader at the level. */
const study_case *series_pick(const GPtrArray *series, crowdcut_level level);

/* Whether a rank count pays over a single rank. */
bool ranks_pay(int ranks, double speed_up);

typedef struct price_range {
    double low, high;                   /* from 0 to INFINITY where the price decides nothing */
    const configuration *below, *above; /* what takes over; NULL for nothing, or a single rank */
} price_range;

/* Where the pick, which must exist, keeps its configuration and its rank count, or where a single
 * rank stays better than all. */
price_range series_price_range(const GPtrArray *series, crowdcut_level level, const results *study,
                               const price_info *price);
