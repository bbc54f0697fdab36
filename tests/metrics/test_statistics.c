/* The expected values come from SciPy: t.ppf, sem, ttest_rel, ttest_1samp and gmean. */
#include <criterion/criterion.h>
#include <math.h>

#include "metrics/statistics/overall.h"
#include "metrics/statistics/pick.h"
#include "metrics/statistics/summary.h"
#include "tests/support/invented.h"

enum { SEEDS = 5 };
static const double low[SEEDS] = {0.52, 0.47, 0.55, 0.49, 0.61};
static const double high[SEEDS] = {0.58, 0.50, 0.63, 0.51, 0.70};
static const double near[SEEDS] = {0.60, 0.44, 0.58, 0.47, 0.66};
static const double fixed[SEEDS] = {0.6, 0.6, 0.6, 0.6, 0.6};
static const double p_low_high = 0.014778922399070398, p_low_fixed = 0.04282926024278047;

static void invent_seeds(const char *partitioner, const double *overheads)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++)
        invent_run("hall", partitioner, seed, overheads[seed], 0);
}

static const verdict *first_verdict(const summary *study)
{
    return &((const study_case *)study->cases->pdata[0])->verdicts[CROWDCUT_LEVEL_SECTORS];
}

static const configuration *configuration_at(const GPtrArray *configurations, guint index)
{
    return configurations->pdata[index];
}

static price_range range_of(const summary *study, const char *name)
{
    const price_info *price = price_infos;
    while (strcmp(price->name, name) != 0)
        price++;
    return series_price_range(study->series->pdata[0], CROWDCUT_LEVEL_SECTORS, study->results,
                              price);
}

static const study_case *first_overall(const summary *study)
{
    return study->overall->pdata[0];
}

Test(estimate, confidence_intervals)
{
    cr_expect_float_eq(estimate_mean(low, SEEDS).mean, 0.528, 1e-12);
    cr_expect_float_eq(estimate_mean(low, SEEDS).margin, 0.06823505728725372, 1e-8);
    cr_expect_float_eq(estimate_mean((double[]){1, 3}, 2).margin, 12.706204736, 1e-7);
    cr_expect(isnan(estimate_mean(low, 1).margin));
    cr_expect(isnan(estimate_mean(low, 0).mean));
}

Test(estimate, paired_tests)
{
    cr_expect_float_eq(paired_p_value(low, high, SEEDS), p_low_high, 1e-10);
    cr_expect_float_eq(paired_p_value(near, low, SEEDS), 0.35051292812013507, 1e-10);
    cr_expect_float_eq(paired_p_value(low, fixed, SEEDS), p_low_fixed, 1e-10);
    cr_expect_eq(paired_p_value(low, low, SEEDS), 1);
    cr_expect_eq(paired_p_value((double[]){1, 2}, (double[]){2, 3}, 2), 0);
    cr_expect(isnan(paired_p_value(fixed, (double[]){1, 1, 1}, 3)));
    cr_expect(isnan(paired_p_value(low, high, 1)));
}

Test(estimate, holm_multiplies_by_the_comparisons_left_and_never_falls)
{
    double p_values[] = {0.04, NAN, 0.005, 0.035, 0.6};
    holm_adjust(p_values, 5);
    cr_expect_float_eq(p_values[2], 5 * 0.005, 1e-15);
    cr_expect_float_eq(p_values[3], 4 * 0.035, 1e-15);
    cr_expect_eq(p_values[0], p_values[3]);
    cr_expect_eq(p_values[4], 1);
    cr_expect(isnan(p_values[1]));
}

Test(verdict, a_lead_on_the_same_seeds_wins_though_the_intervals_overlap)
{
    invent_seeds("high", high);
    invent_seeds("low", low);
    g_autoptr(summary) study = summary_create(invented_results());
    cr_expect_str_eq(first_verdict(study)->leader->label, "low");
    cr_expect_eq(first_verdict(study)->evidence, EVIDENCE_SIGNIFICANT);
    cr_expect_float_eq(first_verdict(study)->runner_up->p_value, p_low_high, 1e-10);
}

Test(verdict, more_comparisons_need_more_evidence)
{
    invent_seeds("low", low);
    invent_seeds("high", high);
    invent_seeds("fixed", fixed);
    invent_seeds("near", near);
    g_autoptr(summary) study = summary_create(invented_results());
    cr_expect_eq(first_verdict(study)->evidence, EVIDENCE_UNDECIDED);

    cr_expect_float_eq(configuration_at(study->configurations, 1)->p_value, 3 * p_low_high, 1e-10);
    cr_expect_float_eq(configuration_at(study->configurations, 2)->p_value, 2 * p_low_fixed, 1e-10);
    cr_expect_eq(configuration_at(study->configurations, 1)->mark[METRIC_OVERHEAD], MARK_NONE);
    cr_expect_eq(configuration_at(study->configurations, 2)->mark[METRIC_OVERHEAD], MARK_CLOSE);
}

Test(verdict, identical_replicates_are_one_sample_and_claim_nothing)
{
    for (uint64_t i = 0; i < 6; i++)
        invent_run("trace", i < 3 ? "a" : "b", i % 3, i < 3 ? 0.1 : 0.9, 0)->checksum = 7;
    g_autoptr(summary) study = summary_create(invented_results());
    cr_expect_eq(first_verdict(study)->leader->samples, 1);
    cr_expect(isnan(first_verdict(study)->leader->value[METRIC_OVERHEAD].margin));
    cr_expect_eq(first_verdict(study)->evidence, EVIDENCE_NONE);
}

Test(verdict, levels_are_judged_apart_and_a_failure_cannot_win)
{
    invent_run("hall", "crashes", 1, 0.1, 0);
    invent_run("hall", "crashes", 2, 0, 0)->failure = "crashed";
    invent_seeds("high", high);
    invent_run("hall", "free", 1, 0.2, 0)->level = CROWDCUT_LEVEL_AGENTS;
    g_autoptr(summary) study = summary_create(invented_results());
    cr_expect_str_eq(first_verdict(study)[CROWDCUT_LEVEL_SECTORS].leader->label, "high");
    cr_expect_str_eq(first_verdict(study)[CROWDCUT_LEVEL_AGENTS].leader->label, "free");
    cr_expect_eq(configuration_at(study->configurations, 0)->value[METRIC_OVERHEAD].mean, 0.1);
}

/* At the price m, the overheads are 0.1 + m / 2000, 0.35 and 0.02 + 0.0009 m. */
Test(verdict, the_lead_lasts_between_the_prices_at_which_the_lines_cross)
{
    invent_run("hall", "middle", 1, 0.1, 0.2);
    invent_run("hall", "still", 1, 0.35, 0);
    invent_run("hall", "eager", 1, 0.02, 0.36);
    g_autoptr(summary) study = summary_create(invented_results());
    cr_expect_eq(first_verdict(study)->main_part, METRIC_OVERHEAD_MIGRATION);
    cr_expect_float_eq(range_of(study, "migration").low, 200, 1e-3);
    cr_expect_float_eq(range_of(study, "migration").high, 500, 1e-3);
}

Test(verdict, free_migrations_still_have_a_price_at_which_the_lead_ends)
{
    invented_results()->costs.migration = 0;
    run_result *eager = invent_run("hall", "eager", 1, 0.1, 0.2);
    eager->value[METRIC_OVERHEAD] = 0.1;
    eager->value[METRIC_OVERHEAD_MIGRATION] = 0;
    invent_run("hall", "still", 1, 0.35, 0);
    g_autoptr(summary) study = summary_create(invented_results());
    cr_expect_eq(range_of(study, "migration").low, 0);
    cr_expect_float_eq(range_of(study, "migration").high, 500, 1e-3);
}

/* A call is 1 / 30,000 of the work. At the prices c and r, the overheads are 0.35 and
 * 0.1 + 0.05 r + 0.0001 c. */
Test(verdict, calls_and_rebuilds_share_a_part_and_have_a_range_each)
{
    invented_results()->costs = (crowdcut_costs){.call = 500, .rebuild = 2};
    run_result *eager = invent_run("hall", "eager", 1, 0.1, 0);
    eager->value[METRIC_CALLS] = 3;
    eager->value[METRIC_OVERHEAD] += eager->value[METRIC_OVERHEAD_CALL] = 0.15;
    invent_run("hall", "still", 1, 0.35, 0);
    g_autoptr(summary) study = summary_create(invented_results());
    cr_expect_float_eq(range_of(study, "rebuild").high, 4, 1e-4);
    cr_expect_float_eq(range_of(study, "call").high, 1500, 1e-2);
    invented_results()->costs = (crowdcut_costs){.call = 500, .operation = 2};
    cr_expect_float_eq(range_of(study, "operation").high, 4, 1e-4);
    cr_expect_float_eq(range_of(study, "call").high, 1500, 1e-2);
}

Test(overall, zeros_count_in_the_mean_and_failures_in_the_profile)
{
    invent_run("one", "a", 1, 0, 0);
    invent_run("one", "b", 1, 1, 0);
    invent_run("two", "a", 1, 0.5, 0);
    invent_run("two", "b", 1, 0, 0)->failure = "crashed";
    invent_run("three", "a", 1, 3, 0);
    invent_run("three", "b", 1, 0, 0);
    g_autoptr(summary) study = summary_create(invented_results());
    cr_expect_float_eq(
        configuration_at(first_overall(study)->configurations, 0)->value[METRIC_OVERHEAD].mean,
        0.8171205928321394, 1e-12);
    cr_expect_not_null(configuration_at(first_overall(study)->configurations, 1)->failure);

    const double expected[2][3] = {{1, 1, 4}, {1, 2, INFINITY}};
    for (guint i = 0; i < 2; i++) {
        g_autoptr(GArray) profile = overall_profile(
            first_overall(study), configuration_at(first_overall(study)->configurations, i));
        cr_expect_arr_eq(profile->data, expected[i], sizeof *expected);
    }
}

Test(overall, a_profile_compares_only_within_a_level)
{
    for (int i = 0; i < 2; i++) {
        invent_run(i ? "one" : "two", "bound", 1, 3, 0);
        invent_run(i ? "one" : "two", "free", 1, 0, 0)->level = CROWDCUT_LEVEL_AGENTS;
    }
    g_autoptr(summary) study = summary_create(invented_results());
    g_autoptr(GArray) profile =
        overall_profile(first_overall(study), first_overall(study)->verdicts->leader);
    cr_expect_arr_eq(profile->data, ((double[]){1, 1}), 2 * sizeof(double));
}

Test(overall, one_zero_does_not_decide_a_count)
{
    static const char *const sources[] = {"one", "two", "three"};
    for (int i = 0; i < 3; i++) {
        invent_run(sources[i], "steady", 1, 0.1, 0)->value[METRIC_MIGRATIONS] = 1000;
        invent_run(sources[i], "lucky", 1, 0.2, 0)->value[METRIC_MIGRATIONS] = i ? 5000 : 0;
    }
    g_autoptr(summary) study = summary_create(invented_results());
    const verdict *found = first_overall(study)->verdicts;
    cr_expect_eq(found->leader->value[METRIC_MIGRATIONS].mean, 3000);
    cr_expect_eq(found->leader->mark[METRIC_MIGRATIONS], MARK_BEST);
    cr_expect_eq(found->runner_up->mark[METRIC_MIGRATIONS], MARK_NONE);
}

Test(overall, combines_what_ran_on_all_sources_and_never_two_rank_counts)
{
    invent_run("hall", "a", 1, 0.1, 0);
    invent_run("hall", "a", 1, 0.3, 0)->ranks = 8;
    g_autoptr(summary) alone = summary_create(invented_results());
    cr_expect_null(alone->overall);
    invent_run("yard", "a", 1, 0.1, 0);
    invent_run("yard", "given", 1, 0, 0);
    invent_run("yard", "a", 1, 0.3, 0)->ranks = 8;
    g_autoptr(summary) study = summary_create(invented_results());
    cr_assert_eq(study->overall->len, 2);
    cr_expect_eq(first_overall(study)->configurations->len, 1);
    cr_expect_float_eq(first_overall(study)->verdicts->leader->value[METRIC_OVERHEAD].mean, 0.1,
                       1e-12);
}

/* A job of 1,600 agent steps. */
static run_result *invent_on(int ranks, double overhead)
{
    run_result *run = invent_run("hall", "a", 1, overhead, 0);
    run->ranks = ranks;
    run->value[METRIC_MEAN_LOAD] = run->value[METRIC_MEAN_WORK] = 1600.0 / ranks;
    return run;
}

Test(pick, takes_the_last_rank_count_whose_doublings_pay)
{
    invent_on(32, 3.7);
    invent_on(4, 0);
    invent_on(16, 1.5);
    g_autoptr(summary) study = summary_create(invented_results());
    cr_expect(series_is_strong_scaling(study->series->pdata[0], CROWDCUT_LEVEL_SECTORS));
    cr_expect_eq(series_pick(study->series->pdata[0], CROWDCUT_LEVEL_SECTORS)->ranks, 16);
}

/* At the message price g, a tick takes 400 + g steps on 4 ranks and 200 + 7 g on 8. */
Test(pick, a_price_of_zero_that_decides_the_rank_count_has_a_range)
{
    invent_on(4, 0)->value[METRIC_MESSAGES] = 1;
    invent_on(8, 0)->value[METRIC_MESSAGES] = 7;
    g_autoptr(summary) study = summary_create(invented_results());
    cr_expect_float_eq(range_of(study, "message").high, (0.9 * 400 - 200) / (7 - 0.9), 1e-4);
    cr_expect(range_of(study, "call").low == 0 && isinf(range_of(study, "call").high));
}

Test(naming, labels_name_what_is_swept_and_families_leave_it_out)
{
    invent_run("hall", "a:rounds=3:slack=0.1", 1, 0, 0);
    invent_run("hall", "a:rounds=3:slack=0.2", 1, 0, 0);
    invent_run("hall", "b", 1, 0, 0);
    invent_run("hall", "b", 1, 0, 0)->every = 50;
    invent_run("hall", "b", 1, 0, 0)->ranks = 8;
    g_autoptr(summary) study = summary_create(invented_results());
    cr_expect_eq(study->cases->len, 2);
    cr_expect_str_eq(configuration_at(study->configurations, 1)->label, "a:rounds=3:slack=0.2");
    cr_expect_str_eq(configuration_at(study->configurations, 1)->family, "a:rounds=3");
    cr_expect_str_eq(configuration_at(study->configurations, 3)->label, "b:every=50");
    cr_expect_eq(configuration_at(study->configurations, 3)->family_index, 1);
    cr_expect_eq(configuration_at(study->configurations, 3)->variant, 1);
}
