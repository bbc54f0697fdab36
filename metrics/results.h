/* What a study measured: the one input of statistics, tables, plots and the report. */
#pragma once

#include "metrics/metric.h"
#include "partitioners/crowdcut.h"

/* What one rank has in one frame. */
typedef struct rank_counts {
    int64_t load, halo, subscribed, messages;
} rank_counts;

/* The metrics over a stretch of frames. */
typedef struct step {
    int64_t frame; /* the stretch's first */
    double time_s; /* of that frame; NAN without a clock */
    double value[METRIC_COUNT];
} step;

typedef struct run_result {
    const char *source;      /* as typed */
    const char *partitioner; /* as typed, with one value for each swept parameter */
    const char *algorithm;   /* its name alone */
    const char *params;      /* all of them, resolved: "slack=0.05:rounds=3" */
    crowdcut_level level;
    int ranks, every;
    double sector_size, view;
    uint64_t seed;
    double interval; /* ticks between calls, where they take the place of `every`; else 0 */
    double linger;   /* ticks */
    bool hindsight;  /* it was planned on the very movement that it is scored on */

    const char *failure; /* the reason; NULL if the run finished and the rest is valid */
    double value[METRIC_COUNT];
    uint64_t checksum;
    double partition_s;
    const step *steps;
    size_t step_count;
    const char *film_path; /* for film_load; NULL if the run was not filmed */
} run_result;

typedef struct source_result {
    const char *name; /* as in its runs */
    int64_t frames;
    double frame_dt_s; /* NAN without a clock */
    double ticks_per_frame;
    bool view_assumed;
    bool on_graph;              /* its sectors are roads or polygons, and have no size */
    bool recorded;              /* every seed has the same movement */
    const char *const *notes;   /* ends with NULL */
    const char *const *caveats; /* sentences that the answer gives first; likewise, or NULL */
} source_result;

/* Borrows everything. */
typedef struct results {
    const char *command; /* quoted for a shell */
    const char *costs_name;
    crowdcut_costs costs;
    double agent_us; /* 0 if unknown */
    const source_result *sources;
    size_t source_count;
    const run_result *runs; /* those of a source stand together; the seed varies fastest */
    size_t run_count;
} results;
