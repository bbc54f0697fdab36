#include "reports/thesis/timed_runs.h"

#include <math.h>

#include "partitioners/core/status.h"
#include "scenarios/io/csv.h"

const char *const experiment_names[EXPERIMENTS] = {"partial", "full", "strong", "weak"};

void timed_run_measure(timed_run *self, const rank_usage *usage)
{
    const double to_ms = 1000 / (double)MAX(self->frames - 1, 1);
    double *wall = self->value[CLOCK_OF_WALL];
    double *processor = self->value[CLOCK_OF_PROCESSOR];
    for (int rank = 0; rank < self->ranks; rank++)
        for (int p = 0; p < WORKING_PHASES; p++) {
            wall[p] = fmax(wall[p], to_ms * usage[rank].wall_s[p]);
            processor[p] = fmax(processor[p], to_ms * usage[rank].cpu_s[p]);
        }
    wall[TIMED_TICK_MS] = to_ms * usage_wall_s(usage, self->ranks);
    processor[TIMED_TICK_MS] = to_ms * usage_busiest_s(usage, self->ranks);
    const int64_t bytes = usage_bytes(usage, self->ranks, CHANNEL_HALO) +
                          usage_bytes(usage, self->ranks, CHANNEL_SUBSCRIPTION);
    wall[TIMED_MEGABYTES] = processor[TIMED_MEGABYTES] =
        1e-6 * (double)bytes / (double)self->frames;
}

static bool belongs_to(const timed_run *one, const timed_point *point)
{
    return one->experiment == point->experiment && one->ranks == point->ranks &&
           one->agents == point->agents;
}

static void add_seed(GArray *points, const timed_run *one, run_clock clock)
{
    if (points->len == 0 || !belongs_to(one, timed_point_at(points, points->len - 1))) {
        const timed_point fresh = {one->experiment, one->ranks, one->agents, one->frames,
                                   .clock = clock};
        g_array_append_val(points, fresh);
    }
    timed_point *point = &g_array_index(points, timed_point, points->len - 1);
    for (int m = 0; m < TIMED_MEASURES; m++) {
        seed_series *series = &point->value[m];
        series->name = experiment_names[one->experiment];
        series->values[series->count++] = one->value[clock][m];
    }
}

GArray *timed_runs_gather(const GArray *runs, experiment first, experiment last)
{
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    run_clock clock = CLOCK_OF_WALL;
    for (guint t = 0; t < runs->len; t++) {
        timed_run *one = &g_array_index(runs, timed_run, t);
        if (one->experiment < first || one->experiment > last)
            continue;
        g_ptr_array_add(chosen, one);
        clock = one->oversubscribed ? CLOCK_OF_PROCESSOR : clock;
    }
    GArray *points = g_array_new(FALSE, FALSE, sizeof(timed_point));
    for (guint t = 0; t < chosen->len; t++)
        add_seed(points, chosen->pdata[t], clock);
    return points;
}

void timed_runs_explain(article *page, const GArray *points)
{
    const timed_point *first = timed_point_at(points, 0);
    const size_t seeds = first->value[0].count;
    article_add(page, BLOCK_NOTE,
                "Live runs of %" G_GINT64_FORMAT " ticks, with at least %zu seed%s. %s",
                first->frames, seeds, seeds == 1 ? "" : "s",
                first->clock == CLOCK_OF_WALL
                    ? "Times are the slowest rank's wall time."
                    : "Some had more ranks than this machine has cores, so all times are the "
                      "busiest rank's processor time. That leaves out most waiting, and a "
                      "network's delay.");
}

static void write_header(csv_writer *csv)
{
    static const char *const clocks[RUN_CLOCKS] = {"wall", "cpu"};
    fputs("experiment,agents,ranks,seed,frames,oversubscribed,sync_megabytes", csv->file);
    for (int clock = 0; clock < RUN_CLOCKS; clock++)
        for (int m = 0; m <= TIMED_TICK_MS; m++)
            fprintf(csv->file, ",%s_%s_ms", m == TIMED_TICK_MS ? "tick" : phase_names[m],
                    clocks[clock]);
    csv_end_row(csv);
}

crowdcut_status timed_runs_write_csv(const GArray *runs, const char *folder, crowdcut_error *err)
{
    csv_writer csv;
    TRY(csv_open(&csv, folder, "live.csv", err));
    write_header(&csv);
    for (guint t = 0; t < runs->len; t++) {
        const timed_run *one = &g_array_index(runs, timed_run, t);
        const uint64_t setting[] = {(uint64_t)one->agents, (uint64_t)one->ranks, one->seed,
                                    (uint64_t)one->frames, one->oversubscribed};
        csv_text(&csv, experiment_names[one->experiment]);
        for (size_t s = 0; s < G_N_ELEMENTS(setting); s++)
            csv_integer(&csv, setting[s]);
        csv_number(&csv, one->value[CLOCK_OF_WALL][TIMED_MEGABYTES]);
        for (int clock = 0; clock < RUN_CLOCKS; clock++)
            for (int m = 0; m <= TIMED_TICK_MS; m++)
                csv_number(&csv, one->value[clock][m]);
        csv_end_row(&csv);
    }
    return csv_close(&csv, err);
}
