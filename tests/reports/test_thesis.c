#include <criterion/criterion.h>
#include <math.h>

#include "reports/thesis/published.h"
#include "reports/thesis/sections.h"

enum { SEEDS = 3 };

static ruling ruling_on(const GPtrArray *findings, const char *start)
{
    for (guint f = 0; f < findings->len; f++) {
        finding *one = findings->pdata[f];
        if (g_str_has_prefix(one->claim, start)) {
            finding_judge(one);
            return one->ruling;
        }
    }
    cr_assert_fail("no finding starts with '%s'", start);
    return RULINGS;
}

/* The same comparison, `times` times over. */
static ruling rule(seed_series low, seed_series high, int times)
{
    g_autoptr(GPtrArray) findings = findings_create();
    finding *one = findings_add(findings, "1", "claim", "criterion");
    for (int t = 0; t < times; t++)
        finding_expect(one, "place", low, high);
    return ruling_on(findings, "claim");
}

Test(thesis, a_verdict_needs_significance)
{
    const seed_series low = {"low", SEEDS, {10, 20, 30}};
    /* The differences 2, 3, 4 give t = 5.196 on 2 degrees of freedom, so p = 0.035. */
    const seed_series high = {"high", SEEDS, {12, 23, 34}};
    cr_expect_eq(rule(low, high, 1), RULING_HOLDS);
    cr_expect_eq(rule(high, low, 1), RULING_FAILS);
    cr_expect_eq(rule(low, high, 2), RULING_UNCLEAR, "corrected for two, p is 0.07");
    cr_expect_eq(rule(low, series_limit(25), 1), RULING_UNCLEAR);
    cr_expect_eq(rule(low, series_limit(100), 1), RULING_HOLDS);
    cr_expect_eq(rule((seed_series){"one seed", 1, {1}}, series_limit(100), 1), RULING_UNCLEAR);
    cr_expect_eq(rule((seed_series){"failed", SEEDS, {1, NAN, 1}}, high, 1), RULING_UNCLEAR);
    const seed_series exact = {"exact", SEEDS, {1, 1, 1}};
    cr_expect_eq(rule(exact, series_limit(2), 1), RULING_HOLDS);
    cr_expect_eq(rule(exact, series_limit(1), 1), RULING_FAILS);
}

typedef struct invention {
    source_result sources[THESIS_TESTS];
    run_result runs[THESIS_TESTS][THESIS_METHODS][SEEDS];
} invention;

/* Runs that measure just what the thesis's tables say. */
static void invent(invention *self)
{
    static const char *const no_notes[] = {NULL};
    for (int i = 0; i < THESIS_TESTS * THESIS_METHODS * SEEDS; i++) {
        const int seed = i % SEEDS, method = i / SEEDS % THESIS_METHODS;
        const int test = i / SEEDS / THESIS_METHODS;
        self->sources[test] = (source_result){thesis_test_names[test], .notes = no_notes};
        run_result *run = &self->runs[test][method][seed];
        *run = (run_result){thesis_test_names[test],     thesis_method_names[method],
                            thesis_method_names[method], "",
                            .ranks = THESIS_RANKS,       .seed = (uint64_t)seed};
        run->value[METRIC_MEAN_LOAD] = test == THESIS_GROUPS ? 100 : 3125;
        for (int m = 0; m < THESIS_MEASURES; m++)
            run->value[thesis_conversions[m].which] =
                thesis_figures[test][m][method] / thesis_conversions[m].factor;
    }
}

static ruling judge_claim(const invention *made, const char *start)
{
    const results study = {.sources = made->sources,
                           .source_count = THESIS_TESTS,
                           .runs = (const void *)made->runs,
                           .run_count = sizeof made->runs / sizeof(run_result)};
    g_autoptr(summary) summed = summary_create(&study);
    g_autoptr(GPtrArray) findings = findings_create();
    claims_add(findings, summed);
    return ruling_on(findings, start);
}

static void set_metric(invention *self, int test, int method, metric which, double value)
{
    for (int seed = 0; seed < SEEDS; seed++)
        self->runs[test][method][seed].value[which] = value;
}

Test(thesis, its_own_tables_bear_out_its_findings_until_a_cell_changes)
{
    static const struct {
        const char *claim;
        int test, method;
        metric which;
        double value;
    } spoilers[] = {
        {"KMeans migrates least", THESIS_CORRIDOR, THESIS_HYBRID, METRIC_MIGRATIONS, 1000},
        {"KMeans receives the fewest", THESIS_STATION, THESIS_QHULL, METRIC_HALO, 1},
        {"QHull communicates more", THESIS_GROUPS, THESIS_QHULL, METRIC_HALO, 1},
        {"Bisection subscribes", THESIS_CHAOS, THESIS_KMEANS, METRIC_SUBSCRIBED, 31},
        {"The hybrid communicates less", THESIS_CHAOS, THESIS_HYBRID, METRIC_HALO, 7000},
        {"Peschlow recognises", THESIS_GROUPS, THESIS_PESCHLOW, METRIC_HALO, 41},
        {"None finds the stripes", THESIS_CORRIDOR, THESIS_PESCHLOW, METRIC_MIGRATIONS, 2400},
    };
    for (size_t s = 0; s < G_N_ELEMENTS(spoilers); s++) {
        invention made;
        invent(&made);
        cr_expect_eq(judge_claim(&made, spoilers[s].claim), RULING_HOLDS, "%s", spoilers[s].claim);
        set_metric(&made, spoilers[s].test, spoilers[s].method, spoilers[s].which,
                   spoilers[s].value);
        cr_expect_eq(judge_claim(&made, spoilers[s].claim), RULING_FAILS, "%s", spoilers[s].claim);
    }
}

Test(thesis, a_tie_in_its_own_table_is_no_claim)
{
    invention made;
    invent(&made);
    set_metric(&made, THESIS_CHAOS, THESIS_QHULL, METRIC_MIGRATIONS, 1000);
    cr_expect_eq(judge_claim(&made, "KMeans migrates least"), RULING_HOLDS);
}

Test(thesis, peschlow_must_beat_all_but_the_hybrid)
{
    invention made;
    invent(&made);
    for (int i = 0; i < THESIS_TESTS * THESIS_METHODS; i++)
        set_metric(&made, i / THESIS_METHODS, i % THESIS_METHODS, METRIC_OVERHEAD,
                   i % THESIS_METHODS < THESIS_PESCHLOW || i % THESIS_METHODS == THESIS_BISECTION
                       ? 1
                       : 0.5);
    set_metric(&made, THESIS_CHAOS, THESIS_HYBRID, METRIC_OVERHEAD, 0);
    cr_expect_eq(judge_claim(&made, "Peschlow is best"), RULING_HOLDS);
    set_metric(&made, THESIS_CHAOS, THESIS_PESCHLOW, METRIC_OVERHEAD, 99);
    cr_expect_eq(judge_claim(&made, "Peschlow is best"), RULING_FAILS);
}

Test(thesis, a_collapse_is_judged_while_the_crowd_is_still_there)
{
    static const double loads[] = {100, 100, 100, 100, 1, 0};
    for (int collapses = 0; collapses < 2; collapses++) {
        step steps[G_N_ELEMENTS(loads)] = {0};
        for (size_t s = 0; s < G_N_ELEMENTS(loads); s++) {
            steps[s].value[METRIC_MEAN_LOAD] = loads[s];
            steps[s].value[METRIC_DEVIATION] = s == 4 ? 1.75 : s == 3 && collapses ? 0.6 : 0;
        }
        invention made;
        invent(&made);
        for (int i = 0; i < THESIS_TESTS * SEEDS; i++) {
            made.runs[i / SEEDS][THESIS_KMEANS][i % SEEDS].steps = steps;
            made.runs[i / SEEDS][THESIS_KMEANS][i % SEEDS].step_count = G_N_ELEMENTS(steps);
        }
        cr_expect_eq(judge_claim(&made, "KMeans's balance"),
                     collapses ? RULING_HOLDS : RULING_FAILS);
    }
}

/* Every rank spends as much, and twice the wall time that it does processor time. */
static void add_runs(GArray *runs, experiment which, int ranks, double tick_ms, int64_t bytes)
{
    enum { TICKS = 1000 };
    rank_usage usage[16] = {0};
    for (int rank = 0; rank < ranks; rank++) {
        usage[rank].cpu_s[PHASE_AGENTS] = tick_ms;
        usage[rank].wall_s[PHASE_AGENTS] = 2 * tick_ms;
        usage[rank].bytes[CHANNEL_HALO] = bytes;
    }
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        timed_run made = {which, ranks, 1000, TICKS + 1, seed, .oversubscribed = ranks > 8};
        timed_run_measure(&made, usage);
        g_array_append_val(runs, made);
    }
}

Test(thesis, scaling_goes_by_one_clock_and_names_the_best_rank_count)
{
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(timed_run));
    for (int ranks = 1; ranks <= 16; ranks *= 2) {
        add_runs(runs, EXPERIMENT_STRONG, ranks, 1 + 18.0 / ranks + 0.5 * ranks, 0);
        add_runs(runs, EXPERIMENT_WEAK, ranks, ranks == 16 ? 4 : 3, 0);
    }
    g_autoptr(article) page = article_create();
    g_autoptr(GPtrArray) findings = findings_create();
    scalability_describe(page, findings, runs);
    g_autofree char *text = article_markdown(page);
    const char *const expected[] = {
        "| 7.500 ± 0.000 | 2.60 ± 0.00 | 65 ± 0 |", "| 4.000 ± 0.000 | 12.00 ± 0.00 | 75 ± 0 |",
        "1 ms of start-up + 18 ms / K", "shortest on 6 ranks", "busiest rank's processor time"};
    for (size_t e = 0; e < G_N_ELEMENTS(expected); e++)
        cr_expect_not_null(strstr(text, expected[e]), "no '%s' in %s", expected[e], text);
    cr_expect_eq(ruling_on(findings, "More ranks shorten"), RULING_HOLDS);
}

Test(thesis, partial_synchronisation_must_send_under_a_tenth)
{
    for (int64_t bytes = 99; bytes <= 101; bytes += 2) {
        g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(timed_run));
        add_runs(runs, EXPERIMENT_PARTIAL, THESIS_RANKS, 1, bytes);
        add_runs(runs, EXPERIMENT_FULL, THESIS_RANKS, 1, 1000);
        add_runs(runs, EXPERIMENT_PARTIAL, THESIS_RANKS, 1, 1000); /* left out: no partner */
        g_autoptr(article) page = article_create();
        g_autoptr(GPtrArray) findings = findings_create();
        synchronisation_describe(page, findings, runs);
        cr_expect_eq(ruling_on(findings, "Partial synchronisation sends"),
                     bytes < 100 ? RULING_HOLDS : RULING_FAILS);
    }
}
