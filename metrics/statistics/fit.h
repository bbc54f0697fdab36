/* Least squares for models of time, whose terms cannot be negative. */
#pragma once

#include <stddef.h>

enum { FIT_MAX_TERMS = 8 };

typedef struct observation {
    double amount[FIT_MAX_TERMS];
    double measured;
    double doubt; /* its error is divided by 1 + this */
} observation;

/* Finds the prices, none below 0, for which the sums of amount times price have the least squared
 * relative error. Only terms whose bit is set in `terms` get one; the others get 0, as do those
 * that the data cannot tell. Observations that measured nothing are left out. Gives that error,
 * summed, or infinity if nothing fits. */
double fit_prices(const observation *seen, size_t count, unsigned terms,
                  double price[FIT_MAX_TERMS]);
