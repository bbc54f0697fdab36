#include "metrics/scaling.h"

#include <gsl/gsl_multifit.h>
#include <math.h>
#include <stdbool.h>

enum { TERMS = 3 };

/* The best model with only the terms whose bits are set. Its error is infinite if the data cannot
 * determine them, or make one negative. */
static scaling_model fit_terms(unsigned used, const double *ranks, const double *times,
                               size_t count)
{
    const size_t columns = (size_t)__builtin_popcount(used);
    if (count < columns)
        return (scaling_model){.error = INFINITY};
    gsl_matrix *design = gsl_matrix_alloc(count, columns);
    gsl_vector *ones = gsl_vector_alloc(count);
    gsl_vector_set_all(ones, 1);
    for (size_t i = 0; i < count; i++) {
        const double terms[TERMS] = {1, 1 / ranks[i], ranks[i]};
        for (size_t t = 0, column = 0; t < TERMS; t++)
            if (used >> t & 1)
                gsl_matrix_set(design, i, column++, terms[t] / times[i]);
    }
    double solved[TERMS];
    double covariance[TERMS * TERMS];
    double squares = 0;
    gsl_vector_view solution = gsl_vector_view_array(solved, columns);
    gsl_matrix_view unused = gsl_matrix_view_array(covariance, columns, columns);
    gsl_multifit_linear_workspace *work = gsl_multifit_linear_alloc(count, columns);
    gsl_multifit_linear(design, ones, &solution.vector, &unused.matrix, &squares, work);
    gsl_multifit_linear_free(work);
    gsl_vector_free(ones);
    gsl_matrix_free(design);

    double factor[TERMS] = {0};
    for (size_t t = 0, column = 0; t < TERMS; t++)
        factor[t] = used >> t & 1 ? solved[column++] : 0;
    const bool valid = gsl_vector_isnonneg(&solution.vector);
    return (scaling_model){factor[0], factor[1], factor[2],
                           valid ? sqrt(squares / (double)count) : INFINITY};
}

/* The best fit without negative terms is the free fit of some subset of them. */
scaling_model scaling_fit(const double *ranks, const double *times, size_t count)
{
    const double rounding = 1e-9; /* a further term must gain more than this */
    scaling_model best = {.error = INFINITY};
    for (unsigned used = 1; used < 1U << TERMS; used++) {
        const scaling_model tried = fit_terms(used, ranks, times, count);
        if (tried.error < best.error - rounding)
            best = tried;
    }
    return best;
}

double scaling_predict(const scaling_model *self, double ranks)
{
    return self->start_up + self->shared / ranks + self->per_rank * ranks;
}

double scaling_best_ranks(const scaling_model *self)
{
    if (self->per_rank == 0)
        return self->shared > 0 ? INFINITY : 1;
    const double below = fmax(1, floor(sqrt(self->shared / self->per_rank)));
    return scaling_predict(self, below) <= scaling_predict(self, below + 1) ? below : below + 1;
}
