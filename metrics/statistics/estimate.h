/* The statistical routines, on plain arrays. docs/report.md explains the method. */
#pragma once

#include <stddef.h>

#define SIGNIFICANCE_LEVEL 0.05

typedef struct estimate {
    double mean;   /* NAN without values */
    double margin; /* half of Student's 95% confidence interval; NAN below two values */
} estimate;

estimate estimate_mean(const double *values, size_t count);

/* The two-sided paired t test. NAN where neither series varies, since that is one sample. */
double paired_p_value(const double *a, const double *b, size_t count);

/* Holm's step-down correction (1979), in place. A NAN counts as a comparison, and stays. */
void holm_adjust(double *p_values, size_t count);

/* The geometric mean of 1 + value, less 1, which a zero does not wipe out. */
double shifted_geometric_mean(const double *values, size_t count);
