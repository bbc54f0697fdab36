#include "harness/benchmark/ratios.h"

#include <math.h>

#include "harness/benchmark/inputs.h"
#include "harness/benchmark/sample.h"
#include "metrics/statistics/estimate.h"
#include "partitioners/core/status.h"
#include "partitioners/levels/level.h"
#include "scenarios/io/csv.h"

static const char *costs_of(const evaluation *each)
{
    return study_costs_name(each->study, each->source);
}

static char *source_of(const evaluation *each, const char *left_out)
{
    return inputs_without(study_source_result_at(each->study, each->source)->name, left_out);
}

static const char *peers_of(const benchmark_case *each)
{
    return each->field->of_thesis ? "the best of the thesis's" : "the best peer";
}

static double ratio_of(const benchmark_case *each)
{
    return benchmark_ratio(evaluation_overhead(field_best(each->field)),
                           evaluation_overhead(&each->subject));
}

/* Those in which some peer finished. */
static GPtrArray *judged_cases(const benchmark *done)
{
    GPtrArray *cases = g_ptr_array_new();
    for (guint c = 0; c < done->cases->len; c++)
        if (field_best(g_array_index(done->cases, benchmark_case, c).field))
            g_ptr_array_add(cases, &g_array_index(done->cases, benchmark_case, c));
    return cases;
}

/* Takes the first case and those like it out of `cases`. */
static GPtrArray *take_group(GPtrArray *cases)
{
    GPtrArray *group = g_ptr_array_new();
    const benchmark_case *first = cases->pdata[0];
    for (guint c = 0; c < cases->len; c++) {
        const benchmark_case *each = cases->pdata[c];
        if (each->subject_text == first->subject_text &&
            each->field->of_thesis == first->field->of_thesis &&
            g_str_equal(costs_of(&each->subject), costs_of(&first->subject)))
            g_ptr_array_add(group, g_ptr_array_remove_index(cases, c--));
    }
    return group;
}

static const char *describe_saving(double percent)
{
    return isfinite(percent)
               ? interned("%.1f%% %s", fabs(percent), percent < 0 ? "longer" : "shorter")
               : "unknown, since it failed,";
}

static void add_answer(article *out, const benchmark_case *first, const sample_summary *found)
{
    article_answer(out,
                   interned("At level %s, with the prices %s:", level_name(first->field->level),
                            costs_of(&first->subject)),
                   "against the best peer, the modelled ticks of %s are %s in the median case, and "
                   "%s in the worst.",
                   first->subject_text, describe_saving(found->median_saving),
                   describe_saving(found->worst_saving));
}

void ratios_summarise(const benchmark *done, article *out)
{
    const bool swept = strpbrk(done->study->settings->subject, "/,") != NULL;
    g_autoptr(article) tables = article_create();
    g_autoptr(GPtrArray) cases = judged_cases(done);
    for (int of_thesis = 0; of_thesis <= 1; of_thesis++) {
        g_autoptr(GPtrArray) left = g_ptr_array_copy(cases, NULL, NULL);
        table *rows = NULL;
        while (left->len > 0) {
            g_autoptr(GPtrArray) group = take_group(left);
            const benchmark_case *first = group->pdata[0];
            if (first->field->of_thesis != of_thesis)
                continue;
            if (!rows) {
                g_autofree char *title = g_strconcat("Ratios against ", peers_of(first), NULL);
                article_add(tables, BLOCK_HEADING, "%s", title);
                rows = article_table(tables, title);
                table_add_column(rows, "subject", 0)->detail = !swept;
                table_add_column(rows, "level", 0);
                table_add_column(rows, "costs", 0);
                sample_add_columns(rows);
            }
            g_auto(sample) ratios = sample_create();
            for (guint c = 0; c < group->len; c++) {
                const benchmark_case *each = group->pdata[c];
                sample_add(&ratios, each, evaluation_overhead(field_best(each->field)),
                           evaluation_overhead(&each->subject));
            }
            const sample_summary found = sample_summarise(&ratios);
            table_add_text(rows, "%s", first->subject_text);
            table_add_text(rows, "%s", level_name(first->field->level));
            table_add_text(rows, "%s", costs_of(&first->subject));
            sample_add_cells(rows, &found);
            if (!of_thesis && !swept)
                add_answer(out, first, &found);
        }
    }
    article_take(out, tables);
    article_add(
        out, BLOCK_NOTE,
        "A ratio is (peer's overhead + %g) / (subject's + %g), so above 1 the subject wins; it is "
        "0 where the subject failed. Each peer's interval, in frames, is tuned with hindsight.",
        CUSHION, CUSHION);
}

static double *overheads_of(const evaluation *each)
{
    double *values = g_new(double, each->seeds);
    for (guint s = 0; s < each->seeds; s++)
        values[s] =
            evaluation_run(each)->failure ? NAN : 100 * evaluation_value(each, s, METRIC_OVERHEAD);
    return values;
}

static void add_case(table *rows, const benchmark_case *each, bool mixed)
{
    const evaluation *peer = field_best(each->field);
    const guint seeds = peer->seeds;
    g_autofree char *source = source_of(peer, "costs|thin|agents|duration");
    g_autofree char *name = g_path_get_basename(source);
    g_autofree double *own = overheads_of(&each->subject);
    g_autofree double *theirs = overheads_of(peer);
    const estimate means[] = {estimate_mean(own, seeds), estimate_mean(theirs, seeds)};
    const double saving = 100 * evaluation_saving(&each->subject, peer);
    table_add_text(rows, "%s", name);
    if (mixed) {
        table_add_text(rows, "%s", level_name(each->field->level));
        table_add_text(rows, "%s", costs_of(peer));
    }
    table_add_number(rows, each->field->search->request.ranks, NAN);
    for (size_t m = 0; m < G_N_ELEMENTS(means); m++)
        table_add_number(rows, means[m].mean, means[m].margin);
    table_add_number(rows, ratio_of(each), NAN);
    table_add_number(rows, isfinite(saving) ? saving : NAN, NAN);
    table_add_text(rows, "%s", evaluation_run(peer)->partitioner);
    if (seeds > 1)
        table_add_number(rows, isfinite(saving) ? paired_p_value(own, theirs, seeds) : NAN, NAN);
}

static void add_cases(article *out, const char *title, const GPtrArray *cases, bool mixed)
{
    article_add(out, BLOCK_HEADING, "%s", title);
    table *rows = article_table(out, title);
    table_add_column(rows, "source", 0);
    if (mixed) {
        table_add_column(rows, "level", 0);
        table_add_column(rows, "costs", 0);
    }
    table_add_column(rows, "ranks", 0);
    table_describe(table_add_column(rows, "overhead", 1), "%",
                   "the subject's, with a 95% interval if there are several seeds");
    table_describe(table_add_column(rows, "peer's", 1), "%", NULL);
    table_add_column(rows, "ratio", 2);
    table_describe(table_add_column(rows, "tick saved", 1), "%", NULL);
    table_add_column(rows, "peer", 0);
    if (((const benchmark_case *)cases->pdata[0])->subject.seeds > 1)
        table_describe(table_add_column(rows, "p", 3), NULL, "of a paired t test over the seeds");
    for (guint c = 0; c < cases->len; c++)
        add_case(rows, cases->pdata[c], mixed);
}

void ratios_list(const benchmark *done, article *out)
{
    g_autoptr(GPtrArray) cases = judged_cases(done);
    const bool swept = strpbrk(done->study->settings->subject, "/,") != NULL;
    while (cases->len > 0) {
        g_autoptr(GPtrArray) group = take_group(cases);
        const benchmark_case *first = group->pdata[0];
        g_autofree char *title = g_strdup_printf(
            "Level %s, against %s (%s)%s%s", level_name(first->field->level), peers_of(first),
            costs_of(&first->subject), swept ? ": " : "", swept ? first->subject_text : "");
        add_cases(out, title, group, false);
    }
}

static int worst_first(const void *a, const void *b)
{
    const double difference =
        ratio_of(*(const benchmark_case *const *)a) - ratio_of(*(const benchmark_case *const *)b);
    return (difference > 0) - (difference < 0);
}

void ratios_list_worst(const benchmark *done, guint most, article *out)
{
    g_autoptr(GPtrArray) cases = judged_cases(done);
    for (guint c = cases->len; c-- > 0;)
        if (((const benchmark_case *)cases->pdata[c])->field->of_thesis)
            g_ptr_array_remove_index(cases, c);
    g_ptr_array_sort(cases, worst_first);
    g_ptr_array_set_size(cases, (int)MIN(most, cases->len));
    if (cases->len > 0)
        add_cases(out, "The subject's worst cases", cases, true);
}

static void save_setting(csv_writer *csv, const evaluation *each)
{
    g_autofree char *source = source_of(each, "costs");
    csv_text(csv, source);
    csv_text(csv, costs_of(each));
    csv_integer(csv, (uint64_t)evaluation_run(each)->ranks);
    csv_text(csv, evaluation_run(each)->partitioner);
}

static void save_mean(csv_writer *csv, const evaluation *each, metric which)
{
    csv_number(csv, evaluation_run(each)->failure ? NAN : evaluation_mean(each, which));
}

static crowdcut_status save_tries(const GArray *made, const char *folder, crowdcut_error *err)
{
    static const metric SAVED[] = {METRIC_OVERHEAD, METRIC_OVERHEAD_IMBALANCE, METRIC_OVERHEAD_HALO,
                                   METRIC_OVERHEAD_MIGRATION};
    csv_writer csv;
    TRY(csv_open(&csv, folder, "benchmark.csv", err));
    fputs("source,costs,ranks,partitioner,every,seeds,status,overhead,overhead_imbalance,"
          "overhead_halo,overhead_migration,level\n",
          csv.file);
    for (guint e = 0; e < made->len; e++) {
        const evaluation *each = &g_array_index(made, evaluation, e);
        const run_result *run = evaluation_run(each);
        save_setting(&csv, each);
        csv_integer(&csv, (uint64_t)run->every);
        csv_integer(&csv, each->seeds);
        csv_text(&csv, run->failure ? run->failure : "ok");
        for (size_t m = 0; m < G_N_ELEMENTS(SAVED); m++)
            save_mean(&csv, each, SAVED[m]);
        csv_text(&csv, level_name(run->level));
        csv_end_row(&csv);
    }
    return csv_close(&csv, err);
}

crowdcut_status ratios_save(const benchmark *done, const char *folder, crowdcut_error *err)
{
    TRY(save_tries(done->evaluator.made, folder, err));
    g_autoptr(GPtrArray) cases = judged_cases(done);
    csv_writer csv;
    TRY(csv_open(&csv, folder, "cases.csv", err));
    fputs("source,costs,ranks,subject,level,against,overhead,peer,peer_overhead,ratio\n", csv.file);
    for (guint c = 0; c < cases->len; c++) {
        const benchmark_case *each = cases->pdata[c];
        save_setting(&csv, &each->subject);
        csv_text(&csv, level_name(each->field->level));
        csv_text(&csv, each->field->of_thesis ? "thesis" : "all");
        save_mean(&csv, &each->subject, METRIC_OVERHEAD);
        csv_text(&csv, evaluation_run(field_best(each->field))->partitioner);
        save_mean(&csv, field_best(each->field), METRIC_OVERHEAD);
        csv_number(&csv, ratio_of(each));
        csv_end_row(&csv);
    }
    return csv_close(&csv, err);
}
