/* Within one case and level, the lowest mean is held against each rival by a paired t test on the
 * same seeds, with Holm's correction for the number of rivals. Since each part of the overhead is
 * linear in its price, the runs can also be repriced, to find the prices at which the lead holds.
 */
#include <math.h>

#include "metrics/statistics/case.h"

/* Tha configurations of one level that finished every run, the lowest overhead first. */
typedef struct level_group {
    configuration *const *at;
    size_t count;
    const results *study;
} level_group;

static int compare_configurations(const void *left, const void *right)
{
    const configuration *a = *(configuration *const *)left, *b = *(configuration *const *)right;
    if (a->runs->level != b->runs->level)
        return a->runs->level < b->runs->level ? -1 : 1;
    if (a->failure || b->failure)
        return (a->failure != NULL) - (b->failure != NULL);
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

static void weigh_evidence(const level_group *all, verdict *out)
{
    bool untested = false;
    for (size_t i = 1; i < all->count; i++) {
        untested = untested || isnan(all->at[i]->p_value);
        out->close_rivals += all->at[i]->p_value >= SIGNIFICANCE_LEVEL;
        out->p_value = fmax(out->p_value, all->at[i]->p_value);
    }
    if (out->close_rivals)
        out->evidence = EVIDENCE_UNDECIDED;
    else
        out->evidence = untested ? EVIDENCE_NONE : EVIDENCE_SIGNIFICANT;
}

/* A run's overhead had migrations cost `price`, with the same assignments. */
static double repriced_run(const run_result *run, const results *study, double price)
{
    const double part = run->value[METRIC_OVERHEAD_MIGRATION];
    double per_price = 0;
    if (study->costs.migration > 0) {
        per_price = part / study->costs.migration;
    } else if (run->value[METRIC_MIGRATIONS] > 0) {
        const source_result *origin = results_source(study, run);
        const double ticks = (double)origin->frames * origin->ticks_per_frame;
        per_price =
            run->value[METRIC_MIGRATIONS] / run->ranks / (run->value[METRIC_MEAN_LOAD] * ticks);
    }
    return run->value[METRIC_OVERHEAD] - part + price * per_price;
}

static double repriced(const configuration *one, const results *study, double price)
{
    const size_t cases = one->members ? one->members->len : 1;
    g_autofree double *overheads = g_new(double, cases);
    double sum = 0;
    for (size_t seed = 0; seed < one->run_count; seed++) {
        for (size_t c = 0; c < cases; c++) {
            const configuration *member = one->members ? one->members->pdata[c] : one;
            overheads[c] = repriced_run(&member->runs[seed], study, price);
        }
        sum += shifted_geometric_mean(overheads, cases);
    }
    return sum / (double)one->run_count;
}

static bool leads_at(const level_group *all, double price)
{
    const double own = repriced(all->at[0], all->study, price);
    for (size_t i = 1; i < all->count; i++)
        if (repriced(all->at[i], all->study, price) < own * (1 - 1e-12))
            return false;
    return true;
}

/* Walks from the study's price in steps of `factor` until the lead is lost, and bisects there.
 * Returns `unbounded` if it never is. Geometric means are not linear in the price, or the crossings
 * could be solved for. */
static double last_leading_price(const level_group *all, double factor, double unbounded)
{
    enum { WALK = 40, BISECTIONS = 24 };
    double inside = all->study->costs.migration, outside = inside > 0 ? inside * factor : 1e-3;
    for (int i = 0; leads_at(all, outside); i++) {
        if (i == WALK)
            return unbounded;
        inside = outside;
        outside *= factor;
    }
    for (int i = 0; i < BISECTIONS; i++) {
        const double middle = (inside + outside) / 2;
        *(leads_at(all, middle) ? &inside : &outside) = middle;
    }
    return inside;
}

static verdict judge_level(const level_group *all)
{
    verdict out = {.p_value = NAN, .main_part = METRIC_OVERHEAD_IMBALANCE, .price_high = INFINITY};
    if (all->count == 0)
        return out;
    out.leader = all->at[0];
    for (metric part = METRIC_OVERHEAD_IMBALANCE; part <= METRIC_OVERHEAD_CALL; part++)
        if (out.leader->value[part].mean > out.leader->value[out.main_part].mean)
            out.main_part = part;
    if (all->count == 1)
        return out;

    out.runner_up = all->at[1];
    for (metric m = 0; m < METRIC_COUNT; m++)
        if (metric_infos[m].is_cost)
            set_marks(all, m);
    weigh_evidence(all, &out);
    if (all->study->costs.migration > 0)
        out.price_low = last_leading_price(all, 0.5, 0);
    out.price_high = last_leading_price(all, 2, INFINITY);
    return out;
}

void case_judge(study_case *self, const results *study)
{
    g_ptr_array_sort(self->configurations, compare_configurations);
    configuration *const *next = (configuration **)self->configurations->pdata;
    configuration *const *end = next + self->configurations->len;
    for (crowdcut_level level = 0; level < CROWDCUT_LEVEL_COUNT; level++) {
        level_group all = {.at = next, .study = study};
        for (; next < end && (*next)->runs->level == level; next++)
            all.count += !(*next)->failure;
        self->verdicts[level] = judge_level(&all);
    }
}
