#include "tests/support/invented.h"

#include <glib.h>
#include <string.h>

enum { MOST_SOURCES = 64, MOST_RUNS = 2048, STEPS = 3, FRAMES_A_STEP = 25 };

static source_result sources[MOST_SOURCES];
static run_result runs[MOST_RUNS];
static step steps[MOST_RUNS][STEPS];
static results study = {.command = "crowdcut compare",
                        .costs_name = "walksim",
                        .costs = {.halo = 0.25, .migration = 400},
                        .sources = sources,
                        .runs = runs};

results *invented_results(void)
{
    return &study;
}

run_result *invent_run(const char *source_name, const char *partitioner, uint64_t seed,
                       double imbalance, double migration)
{
    g_assert(study.source_count < MOST_SOURCES && study.run_count < MOST_RUNS);
    if (!study.source_count || strcmp(sources[study.source_count - 1].name, source_name) != 0)
        sources[study.source_count++] = (source_result){.name = source_name,
                                                        .frames = STEPS * FRAMES_A_STEP,
                                                        .frame_dt_s = 1.0 / FRAMES_A_STEP,
                                                        .ticks_per_frame = 1};
    step *own = steps[study.run_count];
    run_result *run = &runs[study.run_count++];
    *run = (run_result){.source = source_name,
                        .partitioner = partitioner,
                        .algorithm = partitioner,
                        .params = "",
                        .ranks = 4,
                        .every = 10,
                        .sector_size = 10,
                        .view = 5,
                        .seed = seed,
                        .checksum = seed,
                        .value = {[METRIC_OVERHEAD] = imbalance + migration,
                                  [METRIC_IMBALANCE] = imbalance,
                                  [METRIC_OVERHEAD_IMBALANCE] = imbalance,
                                  [METRIC_OVERHEAD_MIGRATION] = migration,
                                  [METRIC_MEAN_LOAD] = 400,
                                  [METRIC_MEAN_WORK] = 400,
                                  [METRIC_MIGRATIONS] = migration * 4 * STEPS * FRAMES_A_STEP},
                        .steps = own,
                        .step_count = STEPS};
    for (int i = 0; i < STEPS; i++) {
        own[i] = (step){.frame = i * FRAMES_A_STEP, .time_s = i};
        own[i].value[METRIC_IMBALANCE] = imbalance * i;
        own[i].value[METRIC_MIGRATIONS] = run->value[METRIC_MIGRATIONS] / STEPS;
    }
    return run;
}
