#include "reports/thesis/sections.h"

#include <math.h>

#include "plots/chart.h"
#include "plots/palette.h"
#include "reports/thesis/published.h"

enum { KINDS = 2 }; /* a setting is a pair of points: partial, then full */

static double full_over_partial(const timed_point *pair, int measure)
{
    return series_estimate(&pair[EXPERIMENT_FULL].value[measure]).mean /
           series_estimate(&pair[EXPERIMENT_PARTIAL].value[measure]).mean;
}

static void tabulate(article *page, const GArray *points)
{
    static const int measures[] = {TIMED_MEGABYTES, PHASE_SYNCHRONISATION};
    static const table_column columns[] = {
        {"ranks", .decimals = 0},
        {"agents", .decimals = 0},
        {"partial", "MB", "what all ranks send, each only to those that see its agents",
         .decimals = 3},
        {"full", "MB", "the same if each sends all its agents to all", .decimals = 3},
        {"ratio", NULL, "full over partial", .decimals = 1},
        {"partial", "ms", "the time of that exchange", .decimals = 3},
        {"full", "ms", .decimals = 3},
        {"ratio", .decimals = 1}};
    table *grid = article_table(page, "Synchronisation in a tick");
    for (size_t c = 0; c < G_N_ELEMENTS(columns); c++)
        table_describe(table_add_column(grid, columns[c].title, columns[c].decimals),
                       columns[c].unit, columns[c].help);
    for (guint p = 0; p < points->len; p += KINDS) {
        const timed_point *pair = timed_point_at(points, p);
        table_add_number(grid, pair->ranks, NAN);
        table_add_number(grid, (double)pair->agents, NAN);
        for (size_t m = 0; m < G_N_ELEMENTS(measures); m++) {
            for (int kind = 0; kind < KINDS; kind++) {
                const estimate value = series_estimate(&pair[kind].value[measures[m]]);
                table_add_number(grid, value.mean, value.margin);
            }
            table_add_number(grid, full_over_partial(pair, measures[m]), NAN);
        }
    }
}

/* A rank count has a colour, and a kind a dash. */
static figure *plot(const GArray *points, int measure, const char *name, const char *y_label)
{
    chart *lines = chart_begin(
        &(chart_options){CHART_POINTS, name, "partial and full synchronisation",
                         "agents (thousands)", y_label, .log_y = measure == TIMED_MEGABYTES});
    for (guint kind = 0; kind < KINDS; kind++)
        for (guint p = kind, colour = 0; p < points->len; p += KINDS) {
            const timed_point *point = timed_point_at(points, p);
            g_autofree char *label =
                g_strdup_printf("%s, %d ranks", experiment_names[kind], point->ranks);
            if (p == kind || point[-KINDS].ranks != point->ranks)
                chart_series(lines, label, (int)(kind * PALETTE_SIZE + colour++));
            const estimate value = series_estimate(&point->value[measure]);
            chart_point(lines, (double)point->agents / 1000, value.mean, value.margin);
        }
    return chart_finish(lines);
}

static char *describe_setting(const timed_point *pair)
{
    g_autofree char *agents = words_number((double)pair->agents, 0);
    return g_strdup_printf("%s agents on %d ranks", agents, pair->ranks);
}

/* The one that comes nearest to the thesis's example. */
static const timed_point *headline_pair(const GArray *points)
{
    const timed_point *nearest = NULL;
    for (guint p = 0; p < points->len; p += KINDS) {
        const timed_point *pair = timed_point_at(points, p);
        if (pair->ranks == THESIS_RANKS && (!nearest || (double)pair->agents <= thesis_sync.agents))
            nearest = pair;
    }
    return nearest;
}

static void compare_with_thesis(article *page, const timed_point *pair)
{
    const thesis_sync_figures *theirs = &thesis_sync;
    g_autofree char *setting = describe_setting(pair);
    g_autofree char *agents = words_number(theirs->agents, 0);
    article_add(page, BLOCK_TEXT,
                "With %s, full synchronisation sends %.1f times as much as partial, and takes %.1f "
                "times as long. With %s agents, the thesis has %.1f times (%g against %g MB) and "
                "%.1f times (%g against %g ms).",
                setting, full_over_partial(pair, TIMED_MEGABYTES),
                full_over_partial(pair, PHASE_SYNCHRONISATION), agents,
                theirs->megabytes[1] / theirs->megabytes[0], theirs->megabytes[1],
                theirs->megabytes[0], theirs->milliseconds[1] / theirs->milliseconds[0],
                theirs->milliseconds[1], theirs->milliseconds[0]);
}

static void add_findings(GPtrArray *findings, const GArray *points, const timed_point *pair)
{
    g_autofree char *setting = describe_setting(pair);
    seed_series tenth = series_scaled(pair[EXPERIMENT_FULL].value[TIMED_MEGABYTES], 0.1);
    tenth.name = "a tenth of full";
    finding_expect(findings_add(findings, "6.1.2", "Partial synchronisation sends over 10× less",
                                "Megabytes of halo and subscriptions in a tick."),
                   setting, pair[EXPERIMENT_PARTIAL].value[TIMED_MEGABYTES], tenth);

    finding *faster = findings_add(findings, "6.1.1", "Partial synchronisation is always faster",
                                   "Milliseconds of synchronisation in a tick, in every setting.");
    for (guint p = 0; p < points->len; p += KINDS) {
        pair = timed_point_at(points, p);
        g_autofree char *place = describe_setting(pair);
        finding_expect(faster, place, pair[EXPERIMENT_PARTIAL].value[PHASE_SYNCHRONISATION],
                       pair[EXPERIMENT_FULL].value[PHASE_SYNCHRONISATION]);
    }
}

void synchronisation_describe(article *page, GPtrArray *findings, const GArray *runs)
{
    g_autoptr(GArray) points = timed_runs_gather(runs, EXPERIMENT_PARTIAL, EXPERIMENT_FULL);
    g_array_set_size(points, points->len - points->len % KINDS);
    const timed_point *headline = headline_pair(points);
    if (!headline)
        return;
    article_add(page, BLOCK_HEADING, "Partial against full synchronisation, in a tick (§6.1)");
    tabulate(page, points);
    compare_with_thesis(page, headline);
    timed_runs_explain(page, points);
    article_figure(page, plot(points, PHASE_SYNCHRONISATION, "sync time", "time (ms a tick)"),
                   "As in figure 6.2: the time that synchronisation takes.");
    article_figure(page, plot(points, TIMED_MEGABYTES, "sync bytes", "sent (MB a tick, all ranks)"),
                   "As in figure 6.3: the data that synchronisation sends.");
    add_findings(findings, points, headline);
}
