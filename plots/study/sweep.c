#include "plots/study/charts.h"

#include <math.h>
#include <string.h>

#include "metrics/statistics/naming.h"
#include "plots/chart.h"

typedef struct point {
    const configuration *configuration;
    double x;
} point;

/* By family, then by x, with the lowest overhead first. */
static int compare_points(const void *left, const void *right)
{
    const point *a = left, *b = right;
    if (a->configuration->family_index != b->configuration->family_index)
        return a->configuration->family_index - b->configuration->family_index;
    const double difference = a->x != b->x ? a->x - b->x
                                           : a->configuration->value[METRIC_OVERHEAD].mean -
                                                 b->configuration->value[METRIC_OVERHEAD].mean;
    return (difference > 0) - (difference < 0);
}

/* Whether two cases differ in nothing but the axis. */
static bool in_line(const study_case *a, const study_case *b, const char *axis)
{
    const run_result *p = case_run(a), *q = case_run(b);
    return a->source == b->source && (p->ranks == q->ranks || strcmp(axis, "ranks") == 0) &&
           (!islessgreater(p->view, q->view) || strcmp(axis, "view") == 0);
}

/* Stays empty unless `group` is the first case in its line. */
static GArray *collect_points(const summary *study, const study_case *group, const char *axis)
{
    GArray *points = g_array_new(false, false, sizeof(point));
    bool reached = false;
    for (guint c = 0; c < study->cases->len; c++) {
        const study_case *other = study->cases->pdata[c];
        if (!in_line(group, other, axis))
            continue;
        reached = reached || other == group;
        if (!reached)
            break;
        for (guint i = 0; i < other->configurations->len; i++) {
            const configuration *one = other->configurations->pdata[i];
            const point found = {one, naming_axis_value(one->runs, axis)};
            if (configuration_competes(one) && !isnan(found.x))
                g_array_append_val(points, found);
        }
    }
    g_array_sort(points, compare_points);
    return points;
}

static bool same_family(const point *a, const point *b)
{
    return a->configuration->family_index == b->configuration->family_index;
}

static bool is_best_there(const point *sorted, guint i)
{
    return i == 0 || !same_family(&sorted[i - 1], &sorted[i]) || sorted[i - 1].x != sorted[i].x;
}

static const char *axis_label(const char *axis)
{
    static const char *const labels[][2] = {{"every", "interval between calls (frames)"},
                                            {"interval", "interval between calls (ticks)"},
                                            {"sector_size", "sector size (source's unit)"},
                                            {"view", "view radius (source's unit)"}};
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
        if (strcmp(axis, labels[i][0]) == 0)
            return labels[i][1];
    return axis;
}

/* The case's title, less what the axis varies. */
static const char *axis_title(const study_case *group, const char *axis)
{
    if (strcmp(axis, "view") == 0)
        return interned("%s on %d rank%s", source_title(group->source->name), group->ranks,
                        group->ranks == 1 ? "" : "s");
    return strcmp(axis, "ranks") == 0 ? group->name : group->title;
}

/* Along the ranks, the overhead would make the fewest look best. */
static estimate height_of(const configuration *one, bool by_ranks)
{
    const estimate overhead = one->value[METRIC_OVERHEAD];
    return by_ranks ? configuration_speed_up(one)
                    : (estimate){100 * overhead.mean, 100 * overhead.margin};
}

static figure *plot_axis(const summary *study, const study_case *group, const char *axis)
{
    g_autoptr(GArray) points = collect_points(study, group, axis);
    const point *at = (const point *)points->data;
    const bool by_ranks = strcmp(axis, "ranks") == 0;
    bool swept = false;
    double low = INFINITY, high = 0, best = INFINITY, worst = 0;
    for (guint i = 0; i < points->len; i++) {
        swept = swept || (i > 0 && same_family(&at[i - 1], &at[i]) && at[i - 1].x != at[i].x);
        low = fmin(low, at[i].x);
        high = fmax(high, at[i].x);
        if (is_best_there(at, i)) {
            best = fmin(best, height_of(at[i].configuration, by_ranks).mean);
            worst = fmax(worst, height_of(at[i].configuration, by_ranks).mean);
        }
    }
    if (!swept)
        return NULL;

    const char *title = axis_title(group, axis);
    chart *lines = chart_begin(&(chart_options){
        CHART_POINTS, interned("%s by %s", title, axis), title, axis_label(axis),
        by_ranks ? "speed-up (times as fast as one rank)" : "overhead (% above perfect scaling)",
        .log_x = low > 0 && high >= 8 * low, .log_y = best > 0 && worst > 30 * best});
    for (guint i = 0; i < points->len; i++) {
        const configuration *one = at[i].configuration;
        if (i == 0 || !same_family(&at[i - 1], &at[i]))
            chart_series(lines, one->family, one->family_index);
        const estimate y = height_of(one, by_ranks);
        if (is_best_there(at, i))
            chart_point(lines, at[i].x, y.mean, y.margin);
    }
    return chart_finish(lines);
}

GPtrArray *sweep_figures(const summary *study, const study_case *group)
{
    static const char *const shared_axes[] = {"ranks", "view", "sector_size", "interval", "every"};
    g_autoptr(GPtrArray) axes = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(shared_axes); i++)
        g_ptr_array_add(axes, g_strdup(shared_axes[i]));
    for (guint i = 0; i < group->configurations->len; i++)
        naming_collect_keys(((const configuration *)group->configurations->pdata[i])->runs, axes);

    GPtrArray *figures = g_ptr_array_new();
    for (guint i = 0; i < axes->len; i++) {
        figure *plotted = plot_axis(study, group, axes->pdata[i]);
        if (plotted)
            g_ptr_array_add(figures, plotted);
    }
    return figures;
}
