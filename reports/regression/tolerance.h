/* How much worse a metric may get before it counts as a regression. */
#pragma once

#include "metrics/metric.h"
#include "partitioners/crowdcut.h"

/* The overhead's parts follow from the metrics before them, and would gate on those twice. */
enum { TOLERANCE_METRICS = METRIC_OVERHEAD + 1 };

typedef struct tolerances {
    double fraction[TOLERANCE_METRICS]; /* INFINITY for a metric that does not gate */
} tolerances;

/* Takes "migrations=10%,pieces=off", or NULL for the defaults. */
crowdcut_status tolerances_parse(const char *text, tolerances *out, crowdcut_error *err);

bool tolerances_exceeded(const tolerances *self, metric which, double before, double now);
