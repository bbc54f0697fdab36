#include "scenarios/traces/foreign/weights.h"

#include <math.h>

#include "partitioners/core/frame.h"

enum { MAX_DECIMALS = 20 };

void weights_observe(weight_range *self, const row *rows, size_t count)
{
    double power = pow(10, self->decimals);
    for (const row *at = rows; at < rows + count; at++) {
        if (at->weight == self->last || isnan(at->x))
            continue;
        self->last = at->weight;
        self->heaviest = MAX(self->heaviest, at->weight);
        while (self->decimals < MAX_DECIMALS &&
               (float)(round(at->weight * power) / power) != at->weight)
            power = pow(10, ++self->decimals);
    }
}

double weights_unit(const weight_range *self, bool *rounds)
{
    int decimals = self->decimals;
    while (round(self->heaviest * pow(10, decimals)) > FRAME_MAX_WEIGHT)
        decimals--;
    *rounds = decimals < self->decimals;
    return pow(10, decimals);
}
