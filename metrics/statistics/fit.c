#include "metrics/statistics/fit.h"

#include <gsl/gsl_multifit.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

/* Without the bound. Gives the squared error, or infinity if a price is negative. */
static double fit_freely(const observation *seen, size_t count, unsigned terms, double *price)
{
    size_t term[FIT_MAX_TERMS];
    size_t columns = 0;
    for (size_t t = 0; t < FIT_MAX_TERMS; t++)
        if (terms >> t & 1)
            term[columns++] = t;
    if (count < columns)
        return INFINITY;

    /* Each row is divided by what it measured, which makes its error a relative one. */
    gsl_matrix *shares = gsl_matrix_calloc(count, columns);
    gsl_vector *ones = gsl_vector_calloc(count);
    for (size_t i = 0; i < count; i++)
        for (size_t c = 0; seen[i].measured > 0 && c < columns; c++) {
            const double weight = 1 / (1 + seen[i].doubt);
            gsl_matrix_set(shares, i, c, weight * seen[i].amount[term[c]] / seen[i].measured);
            gsl_vector_set(ones, i, weight);
        }
    double found[FIT_MAX_TERMS];
    double covariance[FIT_MAX_TERMS * FIT_MAX_TERMS];
    gsl_vector_view found_view = gsl_vector_view_array(found, columns);
    gsl_matrix_view covariance_view = gsl_matrix_view_array(covariance, columns, columns);
    gsl_multifit_linear_workspace *work = gsl_multifit_linear_alloc(count, columns);
    double error = INFINITY;
    bool valid = gsl_multifit_linear(shares, ones, &found_view.vector, &covariance_view.matrix,
                                     &error, work) == 0;
    gsl_multifit_linear_free(work);
    gsl_vector_free(ones);
    gsl_matrix_free(shares);
    for (size_t c = 0; valid && c < columns; c++)
        valid = (price[term[c]] = found[c]) >= 0;
    return valid ? error : INFINITY;
}

/* The bounded optimum is the free optimum of some subset of the terms, and there are few. */
double fit_prices(const observation *seen, size_t count, unsigned terms,
                  double price[FIT_MAX_TERMS])
{
    memset(price, 0, FIT_MAX_TERMS * sizeof *price);
    const double rounding = 1e-16; /* a further term must gain more than this */
    double least = INFINITY;
    for (unsigned subset = 1; subset <= terms; subset++) {
        double tried[FIT_MAX_TERMS] = {0};
        const double error = subset & ~terms ? INFINITY : fit_freely(seen, count, subset, tried);
        if (error < least - rounding) {
            least = error;
            memcpy(price, tried, sizeof tried);
        }
    }
    return least;
}
