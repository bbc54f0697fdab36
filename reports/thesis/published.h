/* The tests and results of Christian Thiel's master's thesis "Analyse von Partitionierungen und
 * partieller Synchronisation in stark verteilten multiagentenbasierten Fußgängersimulationen" (HAW
 * Hamburg, 2013). Section numbers in this folder are its own. */
#pragma once

#include "metrics/metric.h"

typedef enum thesis_test {
    THESIS_GROUPS,
    THESIS_CHAOS,
    THESIS_EVACUATION,
    THESIS_CORRIDOR,
    THESIS_STATION,
    THESIS_TESTS
} thesis_test;

typedef enum thesis_method {
    THESIS_KMEANS,
    THESIS_QHULL,
    THESIS_PESCHLOW,
    THESIS_BISECTION,
    THESIS_HYBRID,
    THESIS_METHODS
} thesis_method;

typedef enum thesis_measure {
    THESIS_MIGRATIONS,
    THESIS_UPDATES,
    THESIS_SUBSCRIBED,
    THESIS_MEASURES
} thesis_measure;

/* The rank count that we take its tables to be for. */
enum { THESIS_RANKS = 8 };

/* A measure of the thesis is `factor` times a metric of ours. */
typedef struct thesis_conversion {
    const char *name;
    metric which;
    double factor;
} thesis_conversion;

extern const char *const thesis_test_names[THESIS_TESTS];
extern const char *const thesis_method_names[THESIS_METHODS];
extern const thesis_conversion thesis_conversions[THESIS_MEASURES];

/* The tables of §6.3. */
extern const double thesis_figures[THESIS_TESTS][THESIS_MEASURES][THESIS_METHODS];

/* The two synchronisations side by side, on THESIS_RANKS (§6.1). */
typedef struct thesis_sync_figures {
    double agents, megabytes[2], milliseconds[2]; /* a tick; partial, then full */
} thesis_sync_figures;

extern const thesis_sync_figures thesis_sync;
