#include "harness/benchmark/ratios.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "partitioners/core/level.h"
#include "partitioners/core/status.h"
#include "scenarios/io/csv.h"

/* Keeps the ratio of two overheads near zero from saying much. */
static const double CUSHION = 0.01;

/* NULL if all failed. */
static const evaluation *best_peer(const benchmark_case *self)
{
    const evaluation *best = NULL;
    for (const evaluation *each = self->leaders; each < self->leaders + self->leader_count; each++)
        if (evaluation_overhead(each) < (best ? evaluation_overhead(best) : INFINITY))
            best = each;
    return best;
}

static bool is_alike(const benchmark_case *a, const benchmark_case *b)
{
    return a->subject_text == b->subject_text && g_str_equal(a->peers, b->peers) &&
           g_str_equal(a->search->study->costs_name, b->search->study->costs_name);
}

static table *add_table(article *out, const char *title, const char *const *columns)
{
    article_add(out, BLOCK_HEADING, "%s", title);
    table *shown = article_table(out, title);
    for (; *columns; columns++)
        table_add_column(shown, *columns,
                         strchr(*columns, '%')       ? 1
                         : strstr(*columns, "ranks") ? 0
                                                     : 2);
    return shown;
}

static void add_finite(table *shown, double value)
{
    table_add_number(shown, isfinite(value) ? value : NAN, NAN);
}

/* Takes the first case and those like it out of `cases`. A subject that failed has the ratio 0. */
static void write_group(GPtrArray *cases, article *out, table *summary)
{
    const benchmark_case *first = cases->pdata[0];
    const char *level = level_name(evaluation_run(&first->subject)->level);
    const char *costs = first->search->study->costs_name;
    g_autofree char *title =
        g_strdup_printf("Level %s, against %s (%s)", level, first->peers, costs);
    table *shown = add_table(out, title,
                             (const char *[]){"source", "ranks", "overhead %", "peer's %", "ratio",
                                              "tick saved %", "peer", NULL});
    g_autofree double *ratios = g_new(double, cases->len);
    g_autofree double *savings = g_new(double, cases->len);
    size_t count = 0;
    double logarithms = 0;
    for (guint c = 0; c < cases->len; c++) {
        const benchmark_case *each = cases->pdata[c];
        if (!is_alike(each, first))
            continue;
        g_ptr_array_remove_index(cases, c--);
        const evaluation *peer = best_peer(each);
        if (!peer)
            continue;
        const double own = evaluation_overhead(&each->subject);
        ratios[count] = (evaluation_overhead(peer) + CUSHION) / (own + CUSHION);
        savings[count] = 100 * evaluation_saving(&each->subject, peer);
        logarithms += log(ratios[count]);
        g_autofree char *name = g_path_get_basename(each->source);
        table_add_text(shown, "%s", name);
        add_finite(shown, each->search->request.ranks);
        add_finite(shown, 100 * own);
        add_finite(shown, 100 * evaluation_overhead(peer));
        add_finite(shown, ratios[count]);
        add_finite(shown, savings[count++]);
        table_add_text(shown, "%s", evaluation_run(peer)->partitioner);
    }
    if (count == 0)
        return;
    table_add_text(summary, "%s", costs);
    table_add_text(summary, "%s", level);
    table_add_text(summary, "%s", first->peers);
    add_finite(summary, exp(logarithms / (double)count));
    add_finite(summary, gsl_stats_median(ratios, 1, count));
    add_finite(summary, gsl_stats_min(ratios, 1, count));
    add_finite(summary, gsl_stats_median(savings, 1, count));
    add_finite(summary, gsl_stats_min(savings, 1, count));
}

void ratios_write(const GPtrArray *sources, article *out)
{
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    for (guint s = 0; s < sources->len; s++) {
        const GArray *own = ((const benchmark_source *)sources->pdata[s])->cases;
        for (guint c = 0; c < own->len; c++)
            g_ptr_array_add(cases, &g_array_index(own, benchmark_case, c));
    }
    const benchmark_case *first = cases->pdata[0];
    g_autoptr(article) ending = article_create();
    g_autofree char *title = g_strconcat("Ratios of ", first->subject_text, NULL);
    table *summary = add_table(ending, title,
                               (const char *[]){"costs", "level", "against", "mean", "median",
                                                "worst", "saved %", "worst %", NULL});
    while (cases->len > 0)
        write_group(cases, out, summary);
    article_take(out, ending);
    article_add(out, BLOCK_NOTE,
                "A ratio is (peer's overhead + %g) / (subject's + %g), so above 1 the subject "
                "wins. Means of ratios are geometric. The last two columns are the median and the "
                "worst of the tick time saved. Overheads are means over %u %s, and intervals are "
                "in frames.",
                CUSHION, CUSHION, first->subject.seeds,
                first->subject.seeds == 1 ? "seed" : "seeds");
}

static const metric SAVED[] = {METRIC_OVERHEAD, METRIC_OVERHEAD_IMBALANCE, METRIC_OVERHEAD_HALO,
                               METRIC_OVERHEAD_MIGRATION};

static void save_row(csv_writer *csv, const char *source, const evaluation *each)
{
    const run_result *run = evaluation_run(each);
    csv_text(csv, source);
    csv_text(csv, each->payer->costs_name);
    csv_integer(csv, (uint64_t)run->ranks);
    csv_text(csv, run->partitioner);
    csv_integer(csv, (uint64_t)run->every);
    csv_integer(csv, each->seeds);
    csv_text(csv, run->failure ? run->failure : "ok");
    for (size_t m = 0; m < G_N_ELEMENTS(SAVED); m++)
        csv_number(csv, run->failure ? NAN : evaluation_mean(each, SAVED[m]));
    csv_text(csv, level_name(run->level));
    csv_end_row(csv);
}

crowdcut_status ratios_save(const GPtrArray *sources, const char *folder, crowdcut_error *err)
{
    static const char *const KEYS[] = {"source", "costs", "ranks", "partitioner",
                                       "every",  "seeds", "status"};
    csv_writer csv;
    TRY(csv_open(&csv, folder, "benchmark.csv", err));
    for (size_t k = 0; k < G_N_ELEMENTS(KEYS); k++)
        csv_text(&csv, KEYS[k]);
    for (size_t m = 0; m < G_N_ELEMENTS(SAVED); m++)
        csv_text(&csv, metric_infos[SAVED[m]].name);
    csv_text(&csv, "level");
    csv_end_row(&csv);
    for (guint s = 0; s < sources->len; s++) {
        const benchmark_source *source = sources->pdata[s];
        for (guint e = 0; e < source->evaluator.made->len; e++)
            save_row(&csv, source->name, &g_array_index(source->evaluator.made, evaluation, e));
    }
    return csv_close(&csv, err);
}
