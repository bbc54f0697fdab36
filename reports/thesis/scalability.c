#include "reports/thesis/sections.h"

#include <math.h>

#include "metrics/scaling.h"
#include "plots/chart.h"

enum { STYLE_IDEAL = 2, STYLE_MODEL = 5 };

/* Seed by seed. In weak scaling it is the scaled speed-up, since the work grows with the ranks. */
static seed_series speed_up(const GArray *points, guint index)
{
    const timed_point *point = timed_point_at(points, index);
    seed_series ratio = timed_point_at(points, 0)->value[TIMED_TICK_MS];
    for (size_t s = 0; s < ratio.count; s++)
        ratio.values[s] /= point->value[TIMED_TICK_MS].values[s];
    return series_scaled(ratio, point->experiment == EXPERIMENT_WEAK ? point->ranks : 1);
}

static seed_series efficiency(const GArray *points, guint index)
{
    return series_scaled(speed_up(points, index), 100.0 / timed_point_at(points, index)->ranks);
}

static const char *speed_up_name(const GArray *points)
{
    return timed_point_at(points, 0)->experiment == EXPERIMENT_WEAK ? "scaled speed-up"
                                                                    : "speed-up";
}

static void add_cell(table *grid, seed_series series)
{
    const estimate value = series_estimate(&series);
    table_add_number(grid, value.mean, value.margin);
}

static void add_point(chart *lines, int ranks, seed_series series)
{
    const estimate value = series_estimate(&series);
    chart_point(lines, ranks, value.mean, value.margin);
}

static void tabulate(article *page, const GArray *points, const char *title)
{
    article_add(page, BLOCK_HEADING, "%s, in milliseconds a tick (§6.2)", title);
    table *grid = article_table(page, title);
    table_add_column(grid, "ranks", 0);
    table_describe(table_add_column(grid, "crowd", 0), "agents", NULL);
    for (int p = 0; p < WORKING_PHASES; p++) {
        table_column *column = table_add_column(grid, phase_names[p], 3);
        table_describe(column, "ms", phase_helps[p]);
        column->detail = p > PHASE_SYNCHRONISATION;
    }
    table_describe(table_add_column(grid, "tick", 3), "ms", "the measured time of one step");
    table_describe(table_add_column(grid, speed_up_name(points), 2), NULL,
                   "how many times as many agent steps a second as on one rank");
    table_describe(table_add_column(grid, "efficiency", 0), "%",
                   "the speed-up over the number of ranks");
    for (guint p = 0; p < points->len; p++) {
        const timed_point *point = timed_point_at(points, p);
        table_add_number(grid, point->ranks, NAN);
        table_add_number(grid, (double)point->agents, NAN);
        for (int m = 0; m <= TIMED_TICK_MS; m++)
            add_cell(grid, point->value[m]);
        add_cell(grid, speed_up(points, p));
        add_cell(grid, efficiency(points, p));
    }
}

/* One rank exchanges nothing, and so follows another law. */
static scaling_model fit(const GArray *points)
{
    g_autofree double *ranks = g_new(double, points->len);
    g_autofree double *times = g_new(double, points->len);
    for (guint p = 0; p < points->len; p++) {
        ranks[p] = timed_point_at(points, p)->ranks;
        times[p] = series_estimate(&timed_point_at(points, p)->value[TIMED_TICK_MS]).mean;
    }
    return scaling_fit(ranks + 1, times + 1, points->len - 1);
}

static void describe_model(article *page, const scaling_model *model, int most_ranks)
{
    const double best = scaling_best_ranks(model);
    g_autofree char *advice =
        isinf(best)
            ? g_strdup_printf("No overhead that grows with K shows, so the best count is the "
                              "highest measured, %d, or more",
                              most_ranks)
            : g_strdup_printf("Ticks are shortest on %.0f rank%s%s", best, best == 1 ? "" : "s",
                              best > most_ranks ? ", which lies beyond what was measured" : "");
    article_add(page, BLOCK_TEXT,
                "On K ranks, a tick takes %.3g ms of start-up + %.3g ms / K of shared work + %.3g "
                "ms × K of overhead, with an error of %.1f%%. %s.",
                model->start_up, model->shared, model->per_rank, 100 * model->error, advice);
}

static figure *plot_phases(const GArray *points, const char *title)
{
    g_autofree char *name = g_strconcat(title, " phases", NULL);
    chart *lines = chart_begin(
        &(chart_options){CHART_POINTS, name, title, "ranks", .y_label = "time (ms a tick)"});
    for (int m = 0; m <= TIMED_TICK_MS; m++) {
        chart_series(lines, m == TIMED_TICK_MS ? "whole tick" : phase_names[m], m);
        for (guint p = 1; p < points->len; p++)
            add_point(lines, timed_point_at(points, p)->ranks, timed_point_at(points, p)->value[m]);
    }
    return chart_finish(lines);
}

static void add_curve(chart *lines, const GArray *points, const char *label,
                      seed_series (*measure)(const GArray *points, guint index))
{
    chart_series(lines, label, timed_point_at(points, 0)->experiment == EXPERIMENT_WEAK);
    for (guint p = 0; p < points->len; p++)
        add_point(lines, timed_point_at(points, p)->ranks, measure(points, p));
}

static figure *plot_speed_up(const GArray *strong, const GArray *weak, const scaling_model *model)
{
    chart *lines = chart_begin(&(chart_options){CHART_POINTS, "scaling speed-up", "speed-up",
                                                "ranks", .y_label = "speed-up (times one rank)"});
    add_curve(lines, strong, "strong", speed_up);
    add_curve(lines, weak, "weak, scaled", speed_up);
    const double alone = series_estimate(&timed_point_at(strong, 0)->value[TIMED_TICK_MS]).mean;
    chart_series(lines, "strong, by the model", STYLE_MODEL);
    for (guint p = 1; p < strong->len; p++) {
        const int ranks = timed_point_at(strong, p)->ranks;
        chart_point(lines, ranks, alone / scaling_predict(model, ranks), NAN);
    }
    const int most = timed_point_at(strong, strong->len - 1)->ranks;
    chart_series(lines, "perfect", STYLE_IDEAL);
    chart_point(lines, 1, 1, NAN);
    chart_point(lines, most, most, NAN);
    return chart_finish(lines);
}

static figure *plot_efficiency(const GArray *strong, const GArray *weak)
{
    chart *lines = chart_begin(&(chart_options){CHART_POINTS, "scaling efficiency", "efficiency",
                                                "ranks", .y_label = "speed-up / ranks (%)"});
    add_curve(lines, strong, "strong", efficiency);
    add_curve(lines, weak, "weak", efficiency);
    return chart_finish(lines);
}

static seed_series at_end(const GArray *points, bool most_ranks, int measure)
{
    seed_series series = timed_point_at(points, most_ranks ? points->len - 1 : 1)->value[measure];
    series.name = most_ranks ? "most ranks" : "two ranks";
    return series;
}

static void add_findings(GPtrArray *findings, const GArray *strong, const GArray *weak)
{
    finding *falls =
        findings_add(findings, "7.2.1", "More ranks shorten a fixed crowd's agent step",
                     "Milliseconds in a tick, in strong scaling.");
    finding_expect(falls, phase_names[PHASE_AGENTS], at_end(strong, true, PHASE_AGENTS),
                   at_end(strong, false, PHASE_AGENTS));
    finding *rises =
        findings_add(findings, "7.2.2", "Steps get longer as crowd and ranks grow together",
                     "Milliseconds in a tick, in weak scaling.");
    for (int p = PHASE_AGENTS; p <= PHASE_SYNCHRONISATION; p++)
        finding_expect(rises, phase_names[p], at_end(weak, false, p), at_end(weak, true, p));
}

void scalability_describe(article *page, GPtrArray *findings, const GArray *runs)
{
    g_autoptr(GArray) strong = timed_runs_gather(runs, EXPERIMENT_STRONG, EXPERIMENT_STRONG);
    g_autoptr(GArray) weak = timed_runs_gather(runs, EXPERIMENT_WEAK, EXPERIMENT_WEAK);
    if (strong->len == 0)
        return;
    const scaling_model model = fit(strong);
    tabulate(page, strong, "Strong scaling");
    describe_model(page, &model, timed_point_at(strong, strong->len - 1)->ranks);
    tabulate(page, weak, "Weak scaling");
    timed_runs_explain(page, weak);
    article_figure(page, plot_phases(strong, "strong scaling"),
                   "As in figure 6.4 (a): each phase on its slowest rank, for a fixed crowd.");
    article_figure(page, plot_phases(weak, "weak scaling"),
                   "As in figure 6.4 (b): the same for a crowd that grows with the ranks.");
    article_figure(
        page, plot_speed_up(strong, weak, &model),
        "One rank's tick over that of K ranks, times K where the crowd grows with them.");
    article_figure(page, plot_efficiency(strong, weak), "The share of a perfect speed-up.");
    add_findings(findings, strong, weak);
}
