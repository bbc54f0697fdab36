#include <criterion/criterion.h>

#include "reports/regression/gate.h"

enum { SEEDS = 2 };

static gate_outcome judge(metric which, const double before[SEEDS], const double now[SEEDS],
                          const char *tolerance)
{
    run_result runs[2][SEEDS];
    for (int s = 0; s < SEEDS; s++) {
        runs[0][s] = runs[1][s] = (run_result){
            .source = "hall", .partitioner = "mine", .params = "", .ranks = 2, .seed = (uint64_t)s};
        runs[0][s].value[which] = before[s];
        runs[1][s].value[which] = now[s];
    }
    tolerances limits;
    crowdcut_error err;
    cr_assert_eq(tolerances_parse(tolerance, &limits, &err), CROWDCUT_OK, "%s", err.message);
    g_autoptr(gate) judged = gate_judge(runs[0], runs[1], SEEDS, &limits);
    cr_assert_eq(judged->cases->len, 1);
    return ((const gate_case *)judged->cases->pdata[0])->outcome;
}

Test(regression, the_mean_is_held_to_its_tolerance_and_floor)
{
    static const struct {
        metric which;
        gate_outcome expected;
        double before[SEEDS], now[SEEDS];
        const char *tolerance;
    } examples[] = {
        {METRIC_HALO, GATE_SAME, {100, 200}, {150, 150}, NULL},
        {METRIC_HALO, GATE_MOVED, {100, 100}, {103.9, 100}, NULL},
        {METRIC_HALO, GATE_WORSE, {100, 100}, {104.1, 100}, NULL},
        {METRIC_HALO, GATE_MOVED, {100, 100}, {10, 10}, NULL},
        {METRIC_HALO, GATE_MOVED, {100, 100}, {109, 109}, "halo=0.1"},
        {METRIC_HALO, GATE_WORSE, {100, 100}, {111, 111}, "halo=10%"},
        {METRIC_HALO, GATE_MOVED, {0, 0}, {50, 50}, "halo=off"},
        {METRIC_HALO, GATE_WORSE, {100, 100}, {103, 103}, "all=off,halo=2%"},
        {METRIC_MIGRATIONS, GATE_MOVED, {0, 0}, {2, 0}, NULL},
        {METRIC_MIGRATIONS, GATE_WORSE, {0, 0}, {2, 1}, NULL},
        {METRIC_OVERHEAD, GATE_MOVED, {0, 0}, {0.0004, 0.0004}, NULL},
        {METRIC_OVERHEAD, GATE_WORSE, {0, 0}, {0.0006, 0.0006}, NULL},
        {METRIC_CALLS, GATE_MOVED, {10, 10}, {20, 20}, "all=1%"},
        {METRIC_CALLS, GATE_WORSE, {10, 10}, {20, 20}, "calls=1%"},
    };
    for (size_t e = 0; e < G_N_ELEMENTS(examples); e++)
        cr_expect_eq(
            judge(examples[e].which, examples[e].before, examples[e].now, examples[e].tolerance),
            examples[e].expected, "example %zu", e);
}
