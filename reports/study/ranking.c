#include "reports/study/sections.h"

#include <math.h>

#include "partitioners/core/level.h"
#include "plots/study/charts.h"

enum { MOST_FAILURES = 8 };

static const struct shown_metric {
    metric which;
    int decimals;
    bool detail;
} shown_metrics[] = {
    {METRIC_OVERHEAD, 1, false},
    {METRIC_OVERHEAD_IMBALANCE, 1, false},
    {METRIC_OVERHEAD_HALO, 1, false},
    {METRIC_OVERHEAD_SECTOR, 1, false},
    {METRIC_OVERHEAD_MESSAGE, 1, false},
    {METRIC_OVERHEAD_MIGRATION, 1, false},
    {METRIC_OVERHEAD_CALL, 1, false},
    {METRIC_MIGRATIONS, 0, false},
    {METRIC_HALO, 1, false},
    {METRIC_SUBSCRIBED, 1, false},
    {METRIC_DEVIATION, 1, true},
    {METRIC_MESSAGES, 1, true},
    {METRIC_HANDOVERS, 0, true},
    {METRIC_PIECES, 1, true},
};

static bool is_shown(const summary *study, metric which)
{
    return !words_part(which) || comparison_is_priced(study, which);
}

static void add_columns(table *rows, const summary *study, const study_case *group)
{
    table_add_column(rows, "level", 0);
    table_add_column(rows, "partitioner", 0);
    for (size_t i = 0; i < G_N_ELEMENTS(shown_metrics); i++) {
        const metric which = shown_metrics[i].which;
        /* Geometric means of the parts do not add up. */
        const char *sign = !group->source ? "" : which == METRIC_OVERHEAD_IMBALANCE ? "= " : "+ ";
        g_autofree char *title =
            words_part(which)
                ? g_strconcat(sign, words_part(which), group->source ? "" : " %", NULL)
                : g_strconcat(metric_infos[which].name, words_factor(which) > 1 ? " %" : "", NULL);
        if (is_shown(study, which))
            table_add_column(rows, title, shown_metrics[i].decimals)->detail =
                shown_metrics[i].detail;
    }
}

static void add_row(table *rows, const summary *study, const configuration *one)
{
    table_add_text(rows, "%s", level_name(one->runs->level));
    table_add_text(rows, "%s%s", one->label, one->failure ? " (failed)" : "");
    for (size_t i = 0; i < G_N_ELEMENTS(shown_metrics); i++) {
        const metric which = shown_metrics[i].which;
        const double factor = words_factor(which);
        if (is_shown(study, which))
            table_add_number(rows, factor * one->value[which].mean,
                             factor * one->value[which].margin)
                ->mark = one->mark[which];
    }
}

static void note_failures(article *page, const study_case *group)
{
    guint failed = 0;
    for (guint i = 0; i < group->configurations->len; i++) {
        const configuration *one = group->configurations->pdata[i];
        if (!one->failure || ++failed > MOST_FAILURES)
            continue;
        if (one->run_count == 1)
            article_add(page, BLOCK_TEXT, "%s failed: %s", one->label, one->failure);
        else
            article_add(page, BLOCK_TEXT, "%s failed on %zu of %zu seeds: %s", one->label,
                        one->failures, one->run_count, one->failure);
    }
    if (failed > MOST_FAILURES)
        article_add(page, BLOCK_TEXT, "%u more failed; runs.csv has the reasons.",
                    failed - MOST_FAILURES);
}

static void note_source(article *page, const summary *study, const study_case *group)
{
    const source_result *origin = group->source;
    const run_result *run = case_run(group);
    g_autoptr(GString) facts = g_string_new(NULL);
    g_autofree char *frames = words_number((double)origin->frames, 0);
    g_string_printf(facts, "Frames: %s, of %.6g tick%s each; view radius %.6g%s", frames,
                    origin->ticks_per_frame, origin->ticks_per_frame == 1 ? "" : "s", run->view,
                    origin->view_assumed ? " (assumed)" : "");
    if (!study->sweeps_sector_size)
        g_string_append_printf(facts, "; sector size %.6g", run->sector_size);
    article_add(page, BLOCK_NOTE, "%s.", facts->str);
    for (const char *const *note = origin->notes; note && *note; note++)
        article_add(page, BLOCK_NOTE, "Note: %s.", *note);
}

void ranking_tabulate(article *page, const summary *study, const study_case *group, guint most)
{
    g_autofree char *title =
        g_strconcat(group->source ? "" : "Geometric means over ", group->title, NULL);
    article_add(page, BLOCK_HEADING, "%s", title);
    table *rows = article_table(page, title);
    add_columns(rows, study, group);
    guint listed[CROWDCUT_LEVEL_COUNT] = {0};
    for (guint i = 0; i < group->configurations->len; i++) {
        const configuration *one = group->configurations->pdata[i];
        if (listed[one->runs->level]++ < most)
            add_row(rows, study, one);
    }
    if (table_rows(rows) < group->configurations->len)
        article_add(page, BLOCK_NOTE, "These are the best %u of %u%s.", table_rows(rows),
                    group->configurations->len, group->source ? "; summary.csv has all" : "");
    note_failures(page, group);
    if (group->source)
        note_source(page, study, group);
}

void ranking_explain(article *page, const summary *study)
{
    const crowdcut_costs *costs = &study->results->costs;
    article_add(page, BLOCK_NOTE,
                "Overhead is the time that ticks take beyond perfect scaling. Prices in agent "
                "steps (%s): halo %.6g, migration %.6g, sector %.6g, message %.6g, call %.6g.",
                study->results->costs_name, costs->halo, costs->migration, costs->sector,
                costs->message, costs->call);
}
