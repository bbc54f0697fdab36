#include "reports/thesis/sections.h"

#include <math.h>

typedef struct judge {
    const summary *study;
    GPtrArray *findings;
} judge;

static seed_series series_from(const judge *self, thesis_test test, thesis_method method,
                               double (*value)(const run_result *, metric), metric which)
{
    const configuration *one = partitioning_configuration(self->study, test, method);
    seed_series series = {thesis_method_names[method], one->run_count, {0}};
    for (size_t s = 0; s < series.count; s++)
        series.values[s] =
            one->runs[s].failure ? NAN : words_factor(which) * value(&one->runs[s], which);
    return series;
}

static double of_run(const run_result *run, metric which)
{
    return run->value[which];
}

/* Over the last quarter of the agent steps, which leaves out the time when nobody is left. */
static double of_last_quarter(const run_result *run, metric which)
{
    double total = 0;
    for (size_t s = 0; s < run->step_count; s++)
        total += run->steps[s].value[METRIC_MEAN_LOAD];
    double load = 0;
    double sum = 0;
    for (size_t s = run->step_count; s-- > 0 && load < total / 4;) {
        const double *value = run->steps[s].value;
        load += value[METRIC_MEAN_LOAD];
        sum += value[METRIC_MEAN_LOAD] * value[which];
    }
    return sum / load;
}

static double per_100_agents(const run_result *run, metric which)
{
    return 100 * run->value[which] / (run->value[METRIC_MEAN_LOAD] * run->ranks);
}

static seed_series measured(const judge *self, thesis_test test, thesis_method method, metric which)
{
    return series_from(self, test, method, of_run, which);
}

/* An ordering of two partitioners, or of one and all others, in some successive tests. */
typedef struct ordering {
    const char *section, *claim, *criterion;
    metric which;
    thesis_test first, last;
    thesis_method low, high; /* THESIS_METHODS stands for each of the others */
} ordering;

static const ordering ORDERINGS[] = {
    {"6.3.6", "KMeans migrates least in tests 2–4",
     "Migrations, against each of the others but QHull in test 2, where its table has a tie.",
     METRIC_MIGRATIONS, THESIS_CHAOS, THESIS_CORRIDOR, THESIS_KMEANS, THESIS_METHODS},
    {"7.3.1", "KMeans receives the fewest updates in tests 2–5",
     "Halo, against each of the others but Peschlow and the hybrid in test 4, where its table has "
     "ties.",
     METRIC_HALO, THESIS_CHAOS, THESIS_STATION, THESIS_KMEANS, THESIS_METHODS},
    {"7.3.2", "QHull balances better than KMeans in all five tests", "Deviation in percent.",
     METRIC_DEVIATION, THESIS_GROUPS, THESIS_STATION, THESIS_QHULL, THESIS_KMEANS},
    {"7.3.2", "QHull communicates more than KMeans in all five tests", "Halo.", METRIC_HALO,
     THESIS_GROUPS, THESIS_STATION, THESIS_KMEANS, THESIS_QHULL},
    {"6.3", "Bisection subscribes to the most sectors in tests 1–4",
     "Subscribed sectors, against each of the others.", METRIC_SUBSCRIBED, THESIS_GROUPS,
     THESIS_CORRIDOR, THESIS_METHODS, THESIS_BISECTION},
    {"7.3.5", "The hybrid communicates less than Bisection",
     "Halo, but for test 5, where its table has a tie.", METRIC_HALO, THESIS_GROUPS, THESIS_STATION,
     THESIS_HYBRID, THESIS_BISECTION},
};

static bool stands_for(thesis_method wanted, thesis_method method)
{
    return wanted == THESIS_METHODS || wanted == method;
}

/* The thesis draws nothing from marginal differences (§6.3), so its own ties are no claims. */
static bool is_tie_in_thesis(thesis_test test, metric which, thesis_method low, thesis_method high)
{
    for (thesis_measure measure = 0; measure < THESIS_MEASURES; measure++)
        if (thesis_conversions[measure].which == which)
            return thesis_figures[test][measure][high] < 1.03 * thesis_figures[test][measure][low];
    return false;
}

static void add_ordering(const judge *self, const ordering *order)
{
    finding *found = findings_add(self->findings, order->section, order->claim, order->criterion);
    for (thesis_test test = order->first; test <= order->last; test++)
        for (thesis_method low = 0; low < THESIS_METHODS; low++)
            for (thesis_method high = 0; high < THESIS_METHODS; high++)
                if (low != high && stands_for(order->low, low) && stands_for(order->high, high) &&
                    !is_tie_in_thesis(test, order->which, low, high))
                    finding_expect(found, thesis_test_names[test],
                                   measured(self, test, low, order->which),
                                   measured(self, test, high, order->which));
}

/* The two tests in which the crowd gathers at exits. */
static const thesis_test GATHERINGS[] = {THESIS_EVACUATION, THESIS_STATION};

static void add_collapse(const judge *self)
{
    finding *found = findings_add(
        self->findings, "7.3.1", "KMeans's balance collapses in tests 3 and 5",
        "Deviation in percent over the last quarter of the agent steps; 50 is as bad as two idle "
        "ranks in eight.");
    for (size_t t = 0; t < G_N_ELEMENTS(GATHERINGS); t++)
        finding_expect(
            found, thesis_test_names[GATHERINGS[t]], series_limit(50),
            series_from(self, GATHERINGS[t], THESIS_KMEANS, of_last_quarter, METRIC_DEVIATION));
}

static void add_recognition(const judge *self)
{
    finding *found = findings_add(
        self->findings, "6.3.1", "Peschlow recognises the groups of test 1",
        "With a group on each rank, both the halo for 100 agents and the deviation in percent are "
        "near 0.");
    finding_expect(found, "halo",
                   series_from(self, THESIS_GROUPS, THESIS_PESCHLOW, per_100_agents, METRIC_HALO),
                   series_limit(5));
    finding_expect(found, "deviation",
                   measured(self, THESIS_GROUPS, THESIS_PESCHLOW, METRIC_DEVIATION),
                   series_limit(10));
}

static void add_splitting(const judge *self)
{
    const seed_series whole = series_limit(1.01);
    finding *found = findings_add(
        self->findings, "7.3.3", "Peschlow's parts split, and Bisection's do not",
        "Pieces a rank: Peschlow in tests 3 and 5, which the thesis names, and Bisection in all.");
    for (size_t t = 0; t < G_N_ELEMENTS(GATHERINGS); t++)
        finding_expect(found, thesis_test_names[GATHERINGS[t]], whole,
                       measured(self, GATHERINGS[t], THESIS_PESCHLOW, METRIC_PIECES));
    for (thesis_test test = 0; test < THESIS_TESTS; test++)
        finding_expect(found, thesis_test_names[test],
                       measured(self, test, THESIS_BISECTION, METRIC_PIECES), whole);
}

static void add_stripes(const judge *self)
{
    finding *found = findings_add(self->findings, "6.3.4", "None finds the stripes of test 4",
                                  "Migrations for 100 agents, of which stripes would need none.");
    for (thesis_method method = 0; method < THESIS_METHODS; method++)
        finding_expect(
            found, thesis_test_names[THESIS_CORRIDOR], series_limit(10),
            series_from(self, THESIS_CORRIDOR, method, per_100_agents, METRIC_MIGRATIONS));
}

static seed_series overall_overhead(const judge *self, thesis_method method)
{
    seed_series overall = measured(self, THESIS_GROUPS, method, METRIC_OVERHEAD);
    for (size_t s = 0; s < overall.count; s++) {
        double by_test[THESIS_TESTS];
        for (thesis_test test = 0; test < THESIS_TESTS; test++)
            by_test[test] = measured(self, test, method, METRIC_OVERHEAD).values[s] / 100;
        overall.values[s] = 100 * shifted_geometric_mean(by_test, THESIS_TESTS);
    }
    return overall;
}

static void add_best(const judge *self)
{
    finding *found = findings_add(self->findings, "7.3.6.1", "Peschlow is best overall, on 8 ranks",
                                  "Overhead in percent, from the geometric mean of the tick time, "
                                  "against each of the others but the hybrid, which the thesis "
                                  "rules out for its start-up time.");
    for (thesis_method method = 0; method < THESIS_METHODS; method++)
        if (method != THESIS_PESCHLOW && method != THESIS_HYBRID)
            finding_expect(found, "all tests", overall_overhead(self, THESIS_PESCHLOW),
                           overall_overhead(self, method));
}

void claims_add(GPtrArray *findings, const summary *study)
{
    const judge self = {study, findings};
    for (size_t o = 0; o < G_N_ELEMENTS(ORDERINGS); o++)
        add_ordering(&self, &ORDERINGS[o]);
    add_collapse(&self);
    add_recognition(&self);
    add_splitting(&self);
    add_stripes(&self);
    add_best(&self);
}
