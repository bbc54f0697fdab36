#include "metrics/statistics/estimate.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdbool.h>

static double standard_error(const double *values, size_t count)
{
    return gsl_stats_sd(values, 1, count) / sqrt((double)count);
}

estimate estimate_mean(const double *values, size_t count)
{
    estimate result = {count ? gsl_stats_mean(values, 1, count) : NAN, NAN};
    if (count > 1)
        result.margin = gsl_cdf_tdist_Qinv(SIGNIFICANCE_LEVEL / 2, (double)count - 1) *
                        standard_error(values, count);
    return result;
}

static bool varies(const double *values, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (values[i] != values[0])
            return true;
    return false;
}

double paired_p_value(const double *a, const double *b, size_t count)
{
    if (!varies(a, count) && !varies(b, count))
        return NAN;
    g_autofree double *difference = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        difference[i] = a[i] - b[i];
    const double mean = gsl_stats_mean(difference, 1, count);
    if (mean == 0)
        return 1;
    const double t = fabs(mean) / standard_error(difference, count);
    if (isnan(t))
        return NAN;
    return isinf(t) ? 0 : 2 * gsl_cdf_tdist_Q(t, (double)count - 1);
}

void holm_adjust(double *p_values, size_t count)
{
    g_autofree double *keys = g_new(double, count);
    g_autofree size_t *order = g_new(size_t, count);
    for (size_t i = 0; i < count; i++)
        keys[i] = isnan(p_values[i]) ? INFINITY : p_values[i];
    gsl_sort_index(order, keys, 1, count);
    double highest = 0;
    for (size_t i = 0; i < count && !isnan(p_values[order[i]]); i++) {
        highest = fmax(highest, (double)(count - i) * p_values[order[i]]);
        p_values[order[i]] = fmin(highest, 1);
    }
}

double shifted_geometric_mean(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += log1p(values[i]);
    return expm1(sum / (double)count);
}
