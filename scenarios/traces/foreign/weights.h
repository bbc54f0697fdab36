/* A file's weights may be fractions, and a frame's are whole, so that their sums are exact. All are
 * multiplied by one power of ten: the least that makes them whole, if the heaviest still fits. */
#pragma once

#include <stdbool.h>

#include "scenarios/traces/foreign/row.h"

#define WEIGHT_MIN 1e-12
#define WEIGHT_MAX 1e15

/* Starts as {0}. */
typedef struct weight_range {
    float last, heaviest;
    int decimals; /* that the finest weight needs */
} weight_range;

/* Skips rows without a position. */
void weights_observe(weight_range *self, const row *rows, size_t count);

/* The factor. *rounds tells whether it leaves fractions. */
double weights_unit(const weight_range *self, bool *rounds);

/* No agent comes for free. */
static inline uint32_t weight_scaled(float weight, double unit)
{
    return MAX((uint32_t)(weight * unit + 0.5), 1);
}
