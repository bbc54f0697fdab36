#include <criterion/criterion.h>

#include "metrics/statistics/fit.h"

Test(fit, recovers_exact_prices_of_very_different_sizes)
{
    observation seen[6];
    for (int i = 0; i < 6; i++) {
        seen[i] = (observation){{1e6 * (i + 1), i * i, i % 2}, .measured = 0};
        seen[i].measured = 2e-9 * seen[i].amount[0] + 3e-3 * seen[i].amount[1] + 0.5 * (i % 2);
    }
    double price[FIT_MAX_TERMS];
    fit_prices(seen, 6, 7, price);
    cr_expect_float_eq(price[0], 2e-9, 1e-18);
    cr_expect_float_eq(price[1], 3e-3, 1e-12);
    cr_expect_float_eq(price[2], 0.5, 1e-10);
}

/* The free fit is 3 - t. Held at 0, the slope leaves the p that minimises (p/2 - 1)² + (p - 1)². */
Test(fit, a_price_that_would_be_negative_is_zero_and_errors_are_relative)
{
    const observation seen[] = {{{1, 1}, 2, 0}, {{1, 2}, 1, 0}};
    double price[FIT_MAX_TERMS];
    fit_prices(seen, 2, 3, price);
    cr_expect_float_eq(price[0], 1.2, 1e-12);
    cr_expect_eq(price[1], 0);
}

Test(fit, leaves_out_empty_observations_and_absent_or_excluded_terms)
{
    const observation seen[] = {{{2, 0, 5}, 8, 0}, {{3, 0, 1}, 12, 0}, {{9, 0, 9}, 0, 0}};
    double price[FIT_MAX_TERMS];
    fit_prices(seen, 3, 3, price);
    cr_expect_float_eq(price[0], 4, 1e-12);
    cr_expect_eq(price[1], 0);
    cr_expect_eq(price[2], 0);
}

/* The p that minimises (p - 1)² + ((p/2 - 1) / 2)². */
Test(fit, a_doubtful_observation_counts_for_less)
{
    const observation seen[] = {{{1}, 1, 0}, {{1}, 2, .doubt = 1}};
    double price[FIT_MAX_TERMS];
    fit_prices(seen, 2, 1, price);
    cr_expect_float_eq(price[0], 18.0 / 17, 1e-12);
}
