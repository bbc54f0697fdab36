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
enum { TRIAL_TICK_MS = WORKING_PHASES, TRIAL_MEGABYTES, TRIAL_MEASURES };

typedef enum trial_clock { CLOCK_OF_WALL, CLOCK_OF_PROCESSOR, TRIAL_CLOCKS } trial_clock;

typedef struct trial {
    experiment experiment;
    int ranks;
    int64_t agents, frames;
    uint64_t seed;
    bool oversubscribed;
    double value[TRIAL_CLOCKS][TRIAL_MEASURES];
} trial;

/* Fills the values, once the rest is set. */
void trial_measure(trial *self, const rank_usage *usage);

/* The trials that differ only in their seed, by one clock. */
typedef struct trial_point {
    experiment experiment;
    int ranks;
    int64_t agents, frames;
    trial_clock clock;
    seed_series value[TRIAL_MEASURES];
} trial_point;

/* The points of the experiments from `first` to `last`, in the order of `trials`, where the seed
 * varies fastest. If one had more ranks than cores, all go by the processor's clock. The caller
 * releases the array. */
GArray *trials_gather(const GArray *trials, experiment first, experiment last);

/* Says how long the runs were, and which clock timed them. */
void trials_explain(article *page, const GArray *points);

/* live.csv, with a row for each trial. */
crowdcut_status trials_write_csv(const GArray *trials, const char *folder, crowdcut_error *err);

static inline const trial_point *trial_point_at(const GArray *points, guint index)
{
    return &g_array_index(points, trial_point, index);
}
