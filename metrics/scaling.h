/* A model of the time that a fixed job takes on K ranks. */
#pragma once

#include <stddef.h>

/* T(K) = start_up + shared / K + per_rank * K */
typedef struct scaling_model {
    double start_up, shared, per_rank; /* none is negative */
    double error;                      /* the root mean square of the relative residuals */
} scaling_model;

/* Least squares of the relative residuals. The times must be positive. */
scaling_model scaling_fit(const double *ranks, const double *times, size_t count);

double scaling_predict(const scaling_model *self, double ranks);

/* The whole number of ranks with the shortest time; INFINITY if more are always faster. */
double scaling_best_ranks(const scaling_model *self);
