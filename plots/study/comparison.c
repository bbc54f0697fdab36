#include "plots/study/charts.h"

#include <math.h>

#include "metrics/statistics/overall.h"
#include "metrics/statistics/pick.h"
#include "partitioners/levels/level.h"
#include "plots/chart.h"
#include "plots/words.h"

enum { TIMELINE_POINTS = 60, MOST_HEADLINE_BARS = 10 };

bool comparison_is_priced(const summary *study, metric part)
{
    for (const price_info *price = price_infos; price->name; price++)
        if (price->part == part && price_of(study->results, price) > 0)
            return true;
    return part == METRIC_OVERHEAD_IMBALANCE;
}

/* Where several levels appear, each has its name above its first bar. */
static void head_level(chart *bars, const GPtrArray *shown, guint index)
{
    configuration *const *at = (configuration *const *)shown->pdata;
    const crowdcut_level level = at[index]->runs->level;
    if (index ? at[index - 1]->runs->level != level : at[shown->len - 1]->runs->level != level)
        chart_bar_heading(bars, interned("level %s", level_name(level)));
}

static figure *speed_up_bars(const summary *study, const study_case *group)
{
    g_autofree char *name = case_figure_name(study, group, "speed-up");
    chart *bars = chart_begin(&(chart_options){CHART_BARS, name, group->title,
                                               .x_label = "speed-up (times as fast as one rank)"});
    chart_series(bars, "", 0);
    g_autoptr(GPtrArray) shown = selection_choose(group, MOST_HEADLINE_BARS);
    for (guint i = 0; case_has_leader(group) && shown->len > 1 && i < shown->len; i++) {
        const configuration *one = shown->pdata[i];
        const estimate speed_up = configuration_speed_up(one);
        head_level(bars, shown, i);
        chart_bar(bars, one->label, &speed_up.mean, speed_up.margin);
    }
    return chart_finish(bars);
}

figure *comparison_speed_up(const summary *study, const GPtrArray *series)
{
    const study_case *first = series->pdata[0], *last = series->pdata[series->len - 1];
    if (series->len == 1)
        return speed_up_bars(study, first);
    chart *lines = chart_begin(&(chart_options){
        CHART_POINTS, interned("%s speed-up", first->name), first->name, "ranks",
        "speed-up (times as fast as one rank)", .log_x = last->ranks >= 16 * first->ranks});
    for (crowdcut_level level = 0; level < CROWDCUT_LEVEL_COUNT; level++) {
        if (series_pick(series, level))
            chart_series(lines, interned("the best at level %s", level_name(level)), (int)level);
        for (guint c = 0; c < series->len; c++) {
            const configuration *leader =
                ((const study_case *)series->pdata[c])->verdicts[level].leader;
            if (leader)
                chart_point(lines, leader->runs->ranks, configuration_speed_up(leader).mean, NAN);
        }
    }
    return chart_finish(lines);
}

figure *comparison_overhead(const summary *study, const study_case *group)
{
    static const int styles[METRIC_COUNT] = {
        [METRIC_OVERHEAD] = 2,         [METRIC_OVERHEAD_IMBALANCE] = 0,
        [METRIC_OVERHEAD_HALO] = 5,    [METRIC_OVERHEAD_SECTOR] = 2,
        [METRIC_OVERHEAD_MESSAGE] = 4, [METRIC_OVERHEAD_MIGRATION] = 1,
        [METRIC_OVERHEAD_CALL] = 3,    [METRIC_OVERHEAD_SUBSCRIPTION] = 7,
        [METRIC_OVERHEAD_HANDOVER] = 8};
    g_autofree char *name = case_figure_name(study, group, "overhead");
    g_autofree char *title =
        g_strconcat(group->source ? "" : "geometric mean over ", group->title, NULL);
    chart *bars = chart_begin(
        &(chart_options){CHART_BARS, name, title, .x_label = "overhead (% above perfect scaling)"});
    metric parts[METRIC_COUNT] = {METRIC_OVERHEAD};
    size_t count = group->source ? 0 : 1;
    for (metric m = 0; group->source && m < METRIC_COUNT; m++)
        if (comparison_is_priced(study, m))
            parts[count++] = m;
    for (size_t p = 0; p < count; p++)
        chart_series(bars, group->source ? words_part(parts[p]) : "", styles[parts[p]]);

    g_autoptr(GPtrArray) shown = selection_choose(group, MOST_BARS);
    for (guint i = 0; i < shown->len; i++) {
        const configuration *one = shown->pdata[i];
        head_level(bars, shown, i);
        double values[METRIC_COUNT];
        for (size_t p = 0; p < count; p++)
            values[p] = 100 * one->value[parts[p]].mean;
        chart_bar(bars, one->label, values, 100 * one->value[METRIC_OVERHEAD].margin);
    }
    return chart_finish(bars);
}

/* When a step starts, or with step_count when the run ends: in seconds, or else in frames. */
static double step_start(const source_result *origin, const run_result *run, size_t index)
{
    const step *at = &run->steps[MIN(index, run->step_count - 1)];
    const int64_t frames_later = index < run->step_count ? 0 : origin->frames - at->frame;
    if (isnan(origin->frame_dt_s))
        return (double)(at->frame + frames_later);
    return at->time_s + (double)frames_later * origin->frame_dt_s;
}

static double stretch_sum(const run_result *run, metric which, size_t first, size_t end)
{
    double sum = 0;
    for (size_t i = first; i < end; i++)
        sum += run->steps[i].value[which];
    return sum;
}

/* A count is shown as its running total, since its rate is too ragged to compare. The others are
 * means over stretches of steps, at the middle of each. */
static void add_timeline(chart *lines, const source_result *origin, const configuration *one,
                         metric which, double factor)
{
    size_t steps = SIZE_MAX;
    for (size_t r = 0; r < one->samples; r++)
        steps = MIN(steps, one->runs[r].step_count);
    const size_t stride = (steps + TIMELINE_POINTS - 1) / TIMELINE_POINTS;
    const bool running = metric_infos[which].is_count;
    g_autofree double *values = g_new0(double, one->samples);
    if (running)
        chart_point(lines, 0, 0, NAN);
    for (size_t first = 0; first < steps; first += stride) {
        const size_t end = MIN(first + stride, steps);
        for (size_t r = 0; r < one->samples; r++) {
            const double sum = factor * stretch_sum(&one->runs[r], which, first, end);
            values[r] = running ? values[r] + sum : sum / (double)(end - first);
        }
        const estimate y = estimate_mean(values, one->samples);
        const double from = step_start(origin, one->runs, first);
        const double to = step_start(origin, one->runs, end);
        chart_point(lines, running ? to : (from + to) / 2, y.mean, y.margin);
    }
}

figure *comparison_timeline_scaled(const summary *study, const study_case *group, metric which,
                                   double factor, const char *subject, const char *y_label)
{
    const bool clock = !isnan(group->source->frame_dt_s);
    g_autofree char *name = case_figure_name(study, group, subject);
    g_autoptr(GPtrArray) shown = selection_choose(group, MOST_LINES);
    const run_result *first = shown->len ? ((const configuration *)shown->pdata[0])->runs : NULL;
    if (!first || first->step_count == 0)
        return NULL;
    chart *lines = chart_begin(
        &(chart_options){CHART_CURVES, name, group->title, clock ? "time (s)" : "frame", y_label,
                         .x_end = step_start(group->source, first, first->step_count)});
    for (guint i = 0; i < shown->len; i++) {
        const configuration *one = shown->pdata[i];
        chart_series(lines, one->label, selection_style(study, one));
        add_timeline(lines, group->source, one, which, factor);
    }
    return chart_finish(lines);
}

figure *comparison_timeline(const summary *study, const study_case *group, metric which)
{
    static const char *const labels[METRIC_COUNT] = {
        [METRIC_MIGRATIONS] = "migrations so far (agents)",
        [METRIC_IMBALANCE] = "imbalance (% above mean load)",
        [METRIC_DEVIATION] = "deviation (% of mean load)",
        [METRIC_HALO] = "halo (agents, all ranks)",
        [METRIC_SUBSCRIBED] = "subscribed (sectors / rank)"};
    return comparison_timeline_scaled(study, group, which, words_factor(which),
                                      metric_infos[which].name, labels[which]);
}

static double highest_finite(const GArray *ratios, double highest)
{
    for (guint i = 0; i < ratios->len; i++)
        if (isfinite(g_array_index(ratios, double, i)))
            highest = fmax(highest, g_array_index(ratios, double, i));
    return highest;
}

static void add_profile(chart *lines, const GArray *ratios, double right_edge)
{
    guint solved = 0;
    while (solved < ratios->len && g_array_index(ratios, double, solved) <= 1)
        solved++;
    chart_point(lines, 1, 100.0 * solved / ratios->len, NAN);
    for (; solved < ratios->len && isfinite(g_array_index(ratios, double, solved)); solved++)
        chart_point(lines, g_array_index(ratios, double, solved),
                    100.0 * (solved + 1) / ratios->len, NAN);
    chart_point(lines, right_edge, 100.0 * solved / ratios->len, NAN);
}

static bool has_rival(const study_case *group, const configuration *one)
{
    for (guint i = 0; !one->runs->hindsight && i < group->configurations->len; i++) {
        const configuration *other = group->configurations->pdata[i];
        if (other != one && other->runs->level == one->runs->level && !other->runs->hindsight)
            return true;
    }
    return false;
}

figure *comparison_profile(const summary *study, const study_case *overall)
{
    const GPtrArray *all = overall->configurations;
    g_autoptr(GPtrArray) profiles = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) shown = selection_choose(overall, MOST_LINES);
    for (guint i = shown->len; i-- > 0;)
        if (!has_rival(overall, shown->pdata[i]))
            g_ptr_array_remove_index(shown, i);
    /* Those that failed somewhere have no mean, but they belong in a profile. */
    for (guint i = 0; i < all->len && shown->len < MOST_LINES; i++)
        if (((const configuration *)all->pdata[i])->failure)
            g_ptr_array_add(shown, all->pdata[i]);

    double highest = 1.01;
    for (guint i = 0; i < shown->len; i++) {
        g_ptr_array_add(profiles, overall_profile(overall, shown->pdata[i]));
        highest = highest_finite(profiles->pdata[i], highest);
    }
    g_autofree char *name = case_figure_name(study, overall, "profile");
    chart *lines = chart_begin(
        &(chart_options){CHART_STEPS, name, interned("performance profile over %s", overall->title),
                         .x_label = "tick time relative to the best at its level (factor)",
                         .y_label = "runs within that factor (%)", .log_x = highest > 4});
    for (guint i = 0; i < shown->len; i++) {
        const configuration *one = shown->pdata[i];
        chart_series(lines, one->label, selection_style(study, one));
        add_profile(lines, profiles->pdata[i], 1 + 1.05 * (highest - 1));
    }
    return chart_finish(lines);
}
