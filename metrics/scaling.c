#include "metrics/scaling.h"

#include <glib.h>
#include <math.h>

#include "metrics/statistics/fit.h"

scaling_model scaling_fit(const double *ranks, const double *times, size_t count)
{
    const unsigned three_terms = 0x7;
    g_autofree observation *seen = g_new(observation, count);
    for (size_t i = 0; i < count; i++)
        seen[i] = (observation){{1, 1 / ranks[i], ranks[i]}, .measured = times[i]};
    double price[FIT_MAX_TERMS];
    const double squares = fit_prices(seen, count, three_terms, price);
    return (scaling_model){price[0], price[1], price[2], sqrt(squares / (double)count)};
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
