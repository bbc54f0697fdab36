/* Within one case and level, the lowest mean is held against each rival by a paired t test on the
 * same seeds, with Holm's correction for the number of rivals. */
#include <math.h>

#include "metrics/statistics/case.h"

/* The configurations of one level that compete, the lowest overhead first. */
typedef struct level_group {
    configuration *const *at;
    size_t count;
} level_group;

static int compare_configurations(const void *left, const void *right)
{
    const configuration *a = *(configuration *const *)left, *b = *(configuration *const *)right;
    if (a->runs->level != b->runs->level)
        return a->runs->level < b->runs->level ? -1 : 1;
    if (a->failure || b->failure)
        return (a->failure != NULL) - (b->failure != NULL);
    if (a->runs->hindsight != b->runs->hindsight)
        return a->runs->hindsight - b->runs->hindsight;
    const double x = a->value[METRIC_OVERHEAD].mean, y = b->value[METRIC_OVERHEAD].mean;
    return (x > y) - (x < y);
}

static double test_pair(const configuration *a, const configuration *b, metric which)
{
    g_autofree double *x = g_new(double, a->run_count);
    g_autofree double *y = g_new(double, b->run_count);
    configuration_values(a, which, x);
    configuration_values(b, which, y);
    return paired_p_value(x, y, MIN(a->run_count, b->run_count));
}

static void set_marks(const level_group *all, metric which)
{
    size_t lowest = 0;
    bool all_equal = true;
    for (size_t i = 1; i < all->count; i++) {
        all_equal = all_equal && all->at[i]->value[which].mean == all->at[0]->value[which].mean;
        if (all->at[i]->value[which].mean < all->at[lowest]->value[which].mean)
            lowest = i;
    }
    g_autofree double *p_values = g_new(double, all->count);
    for (size_t i = 0, tests = 0; i < all->count; i++)
        if (i != lowest)
            p_values[tests++] = test_pair(all->at[lowest], all->at[i], which);
    holm_adjust(p_values, all->count - 1);

    for (size_t i = 0, tests = 0; i < all->count; i++) {
        configuration *one = all->at[i];
        const double p_value = i == lowest ? NAN : p_values[tests++];
        if (one->value[which].mean == all->at[lowest]->value[which].mean)
            one->mark[which] = all_equal ? MARK_NONE : MARK_BEST;
        else if (p_value >= SIGNIFICANCE_LEVEL)
            one->mark[which] = MARK_CLOSE;
        if (which == METRIC_OVERHEAD)
            one->p_value = p_value;
    }
}

static evidence weigh_evidence(const level_group *all)
{
    evidence found = EVIDENCE_SIGNIFICANT;
    for (size_t i = 1; i < all->count; i++) {
        if (all->at[i]->p_value >= SIGNIFICANCE_LEVEL)
            return EVIDENCE_UNDECIDED;
        if (isnan(all->at[i]->p_value))
            found = EVIDENCE_NONE;
    }
    return found;
}

static verdict judge_level(const level_group *all)
{
    verdict out = {.main_part = METRIC_OVERHEAD_IMBALANCE};
    if (all->count == 0)
        return out;
    out.leader = all->at[0];
    for (metric part = METRIC_FIRST_PART; part <= METRIC_LAST_PART; part++)
        if (out.leader->value[part].mean > out.leader->value[out.main_part].mean)
            out.main_part = part;
    if (all->count == 1)
        return out;

    out.runner_up = all->at[1];
    for (metric m = 0; m < METRIC_COUNT; m++)
        if (metric_infos[m].is_cost)
            set_marks(all, m);
    out.evidence = weigh_evidence(all);
    return out;
}

void case_judge(study_case *self)
{
    g_ptr_array_sort(self->configurations, compare_configurations);
    configuration *const *next = (configuration **)self->configurations->pdata;
    configuration *const *end = next + self->configurations->len;
    for (crowdcut_level level = 0; level < CROWDCUT_LEVEL_COUNT; level++) {
        level_group all = {.at = next};
        for (; next < end && (*next)->runs->level == level; next++)
            all.count += configuration_competes(*next);
        if (!self->source || self->source->frames > 1)
            self->verdicts[level] = judge_level(&all);
    }
}
