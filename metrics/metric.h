/* The measures of a run. docs/model.md defines them. One that a run lacks is NAN. */
#pragma once

#include <stdbool.h>

typedef enum metric {
    METRIC_MIGRATIONS,
    METRIC_IMBALANCE,
    METRIC_DEVIATION,
    METRIC_HALO,
    METRIC_HALO_MAX,
    METRIC_SUBSCRIBED,
    METRIC_MESSAGES,
    METRIC_HANDOVERS,
    METRIC_PIECES,
    METRIC_CALLS,
    METRIC_MEAN_LOAD,
    METRIC_OVERHEAD,
    /* The parts that add up to the overhead; each is proportional to its price. */
    METRIC_OVERHEAD_IMBALANCE,
    METRIC_OVERHEAD_HALO,
    METRIC_OVERHEAD_SECTOR,
    METRIC_OVERHEAD_MESSAGE,
    METRIC_OVERHEAD_MIGRATION,
    METRIC_OVERHEAD_CALL,
    METRIC_OVERHEAD_SUBSCRIPTION,
    METRIC_OVERHEAD_HANDOVER,
    METRIC_SUBSCRIBED_MAX,
    METRIC_SUBSCRIPTIONS,
    METRIC_CUT,
    METRIC_EMPTY_RANKS,
    METRIC_LOAD_MAX,
    METRIC_PAIRS,
    METRIC_PAIRS_MAX,
    METRIC_MEAN_WORK,
    METRIC_COUNT,
    METRIC_FIRST_PART = METRIC_OVERHEAD_IMBALANCE,
    METRIC_LAST_PART = METRIC_OVERHEAD_HANDOVER
} metric;

typedef struct metric_info {
    const char *name; /* the CSV column */
    bool is_fraction; /* shown to people in percent */
    bool is_count;    /* a total, where the others are means over time */
    bool is_cost;     /* lower is better */
} metric_info;

extern const metric_info metric_infos[METRIC_COUNT];
