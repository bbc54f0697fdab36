/* The live runs of §5.1.2 and §5.1.3, boiled down to what a tick takes. */
#pragma once

#include "metrics/usage.h"
#include "reports/thesis/finding.h"

typedef enum experiment {
    EXPERIMENT_PARTIAL, /* these two are the kinds of synchronisation */
    EXPERIMENT_FULL,
    EXPERIMENT_STRONG,
    EXPERIMENT_WEAK,
    EXPERIMENTS
} experiment;

extern const char *const experiment_names[EXPERIMENTS];

/* The phases in which a rank works come first. */
enum { WORKING_PHASES = PHASE_MIGRATION + 1 };

/* Of one tick. Those below WORKING_PHASES are the time of that phase on its slowest rank. */
enum { TIMED_TICK_MS = WORKING_PHASES, TIMED_MEGABYTES, TIMED_MEASURES };

typedef enum run_clock { CLOCK_OF_WALL, CLOCK_OF_PROCESSOR, RUN_CLOCKS } run_clock;

typedef struct timed_run {
    experiment experiment;
    int ranks;
    int64_t agents, frames;
    uint64_t seed;
    bool oversubscribed;
    double value[RUN_CLOCKS][TIMED_MEASURES];
} timed_run;

/* Fills the values, once the rest is set. */
void timed_run_measure(timed_run *self, const rank_usage *usage);

/* The runs that differ only in their seed, by one clock. */
typedef struct timed_point {
    experiment experiment;
    int ranks;
    int64_t agents, frames;
    run_clock clock;
    seed_series value[TIMED_MEASURES];
} timed_point;

/* The points of the experiments from `first` to `last`, in the order of `runs`, where the seed
 * varies fastest. If one had more ranks than cores, all go by the processor's clock. The caller
 * releases the array. */
GArray *timed_runs_gather(const GArray *runs, experiment first, experiment last);

/* Says how long the runs were, and which clock timed them. */
void timed_runs_explain(article *page, const GArray *points);

/* live.csv, with a row for each run. */
crowdcut_status timed_runs_write_csv(const GArray *runs, const char *folder, crowdcut_error *err);

static inline const timed_point *timed_point_at(const GArray *points, guint index)
{
    return &g_array_index(points, timed_point, index);
}
