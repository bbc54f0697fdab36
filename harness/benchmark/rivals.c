#include "harness/benchmark/ratios.h"

#include <math.h>

#include "harness/benchmark/sample.h"
#include "metrics/statistics/estimate.h"
#include "partitioners/levels/level.h"
#include "plots/chart.h"

enum { PROFILED_PEERS = 6 };
static const double PROFILE_END = 3;

/* Everything here is on the first seed, where all peers have run. */
typedef struct rival {
    const char *name;
    sample ratios;
    sample_summary found;
    GArray *factors; /* of double: its overhead over the best one's, in each case */
} rival;

static void clear_rival(void *data)
{
    rival *self = data;
    sample_clear(&self->ratios);
    g_array_unref(self->factors);
}

static rival *rival_named(GArray *rivals, const char *name)
{
    for (guint r = 0; r < rivals->len; r++)
        if (g_str_equal(g_array_index(rivals, rival, r).name, name))
            return &g_array_index(rivals, rival, r);
    const rival added = {name, sample_create(),
                         .factors = g_array_new(FALSE, FALSE, sizeof(double))};
    g_array_append_val(rivals, added);
    return &g_array_index(rivals, rival, rivals->len - 1);
}

static void add_case(GArray *rivals, GArray *own_factors, const benchmark_case *each)
{
    const search *search = each->field->search;
    const double own = evaluation_run(&each->subject)->failure
                           ? INFINITY
                           : evaluation_value(&each->subject, 0, METRIC_OVERHEAD);
    g_autofree const trial **tuned = g_new(const trial *, search->space->len);
    const guint found = search_leaders(search, tuned, search->space->len);
    if (found == 0)
        return;
    const double best = fmin(own, tuned[0]->overhead);
    g_array_append_vals(own_factors, &(double){benchmark_ratio(own, best)}, 1);
    for (guint t = 0; t < found; t++) {
        rival *peer = rival_named(
            rivals, g_array_index(search->space, branch, tuned[t]->leaf.branch).partitioner);
        sample_add(&peer->ratios, each, tuned[t]->overhead, own);
        g_array_append_vals(peer->factors, &(double){benchmark_ratio(tuned[t]->overhead, best)}, 1);
    }
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static int strongest_first(const void *a, const void *b)
{
    return ascending(&((const rival *)a)->found.mean, &((const rival *)b)->found.mean);
}

static void add_profile(chart *drawn, const char *name, int style, GArray *factors, guint cases)
{
    g_array_sort(factors, ascending);
    const double *factor = (const void *)factors->data;
    chart_series(drawn, name, style);
    guint within = 0;
    if (factor[0] > 1)
        chart_point(drawn, 1, 0, NAN);
    while (within < factors->len && factor[within] <= PROFILE_END) {
        const double x = factor[within++];
        if (within == factors->len || factor[within] > x)
            chart_point(drawn, x, 100.0 * within / cases, NAN);
    }
    chart_point(drawn, PROFILE_END, 100.0 * within / cases, NAN);
}

static void write_table(GArray *rivals, const char *title, article *out)
{
    g_autofree double *p_values = g_new(double, rivals->len);
    for (guint r = 0; r < rivals->len; r++)
        p_values[r] = g_array_index(rivals, rival, r).found.p_value;
    holm_adjust(p_values, rivals->len);
    article_add(out, BLOCK_HEADING, "%s", title);
    table *rows = article_table(out, title);
    table_describe(
        table_add_column(rows, "peer", 0), NULL,
        "at the best of its intervals in each case, on the first seed; p has Holm's correction");
    table_add_column(rows, "cases", 0);
    sample_add_columns(rows);
    for (guint r = 0; r < rivals->len; r++) {
        rival *each = &g_array_index(rivals, rival, r);
        each->found.p_value = p_values[r];
        table_add_text(rows, "%s", each->name);
        table_add_number(rows, each->factors->len, NAN);
        sample_add_cells(rows, &each->found);
    }
}

static void write_subject(const benchmark *done, const benchmark_case *first, bool plots,
                          article *out)
{
    g_autoptr(GArray) rivals = g_array_new(FALSE, FALSE, sizeof(rival));
    g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(double));
    g_array_set_clear_func(rivals, clear_rival);
    for (const benchmark_case *each = first;
         each < &g_array_index(done->cases, benchmark_case, done->cases->len); each++)
        if (each->subject_text == first->subject_text && !each->field->of_thesis)
            add_case(rivals, own, each);
    if (rivals->len == 0)
        return;
    for (guint r = 0; r < rivals->len; r++)
        g_array_index(rivals, rival, r).found =
            sample_summarise(&g_array_index(rivals, rival, r).ratios);
    g_array_sort(rivals, strongest_first);
    const char *level = level_name(first->field->level);
    g_autofree char *title =
        g_strdup_printf("%s against each peer at level %s", first->subject_text, level);
    write_table(rivals, title, out);
    if (!plots)
        return;
    g_autofree char *name = g_strconcat("profile-", first->subject_text, NULL);
    g_autofree char *heading = g_strconcat("Performance profile at level ", level, NULL);
    chart *drawn =
        chart_begin(&(chart_options){CHART_STEPS, name, heading, "factor over the best in the case",
                                     "cases (%)", .log_x = true});
    add_profile(drawn, first->subject_text, 0, own, own->len);
    for (guint r = 0; r < MIN(rivals->len, PROFILED_PEERS); r++)
        add_profile(drawn, g_array_index(rivals, rival, r).name, (int)r + 1,
                    g_array_index(rivals, rival, r).factors, own->len);
    article_figure(out, chart_finish(drawn),
                   "The share of the cases in which overhead + 0.01 is within a factor of the "
                   "lowest, for the subject and the strongest peers. Higher is better.");
}

void rivals_write(const benchmark *done, bool plots, article *out)
{
    g_autoptr(GPtrArray) written = g_ptr_array_new();
    for (guint c = 0; c < done->cases->len; c++) {
        const benchmark_case *each = &g_array_index(done->cases, benchmark_case, c);
        if (g_ptr_array_find(written, each->subject_text, NULL))
            continue;
        g_ptr_array_add(written, (void *)each->subject_text);
        write_subject(done, each, plots, out);
    }
}
