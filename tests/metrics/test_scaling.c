#include <criterion/criterion.h>
#include <math.h>

#include "metrics/scaling.h"

enum { COUNT = 4 };
static const double RANKS[COUNT] = {2, 4, 8, 16};

Test(scaling, exact_times_give_back_their_model)
{
    /* 1 + 50 / K + 0.5 K */
    const scaling_model model = scaling_fit(RANKS, (double[]){27, 15.5, 11.25, 12.125}, COUNT);
    cr_expect_float_eq(model.start_up, 1, 1e-9);
    cr_expect_float_eq(model.shared, 50, 1e-9);
    cr_expect_float_eq(model.per_rank, 0.5, 1e-9);
    cr_expect_lt(model.error, 1e-9);
    cr_expect_eq(scaling_best_ranks(&model), 10);
}

Test(scaling, no_term_turns_negative)
{
    /* Better than linear, which a free fit would explain by a negative start-up. */
    const scaling_model model = scaling_fit(RANKS, (double[]){50, 24, 11, 5}, COUNT);
    cr_expect_eq(model.start_up, 0);
    cr_expect_eq(model.per_rank, 0);
    /* Σ 1/w over Σ 1/w², for the works w = 100, 96, 88 and 80. */
    cr_expect_float_eq(model.shared, 89.656, 1e-3);
    cr_expect(isinf(scaling_best_ranks(&model)));
}

Test(scaling, the_best_count_is_the_better_whole_neighbour)
{
    cr_expect_eq(scaling_best_ranks(&(scaling_model){.shared = 5.9, .per_rank = 1}), 2);
    cr_expect_eq(scaling_best_ranks(&(scaling_model){.shared = 6.1, .per_rank = 1}), 3);
    cr_expect_eq(scaling_best_ranks(&(scaling_model){.shared = 0.1, .per_rank = 1}), 1);
}
