/* What the busiest rank is expected to have on another day.
 *
 * A pilot run is split into phases, and a rank's work in each is a mean with noise round it. The
 * expected largest of such values is close to a soft maximum,
 *
 *     min over t of  t + sum over ranks of hinge(work - t),   hinge(x) ~ noise exp(x / noise),
 *
 * in the form of Rockafellar and Uryasev's value at risk. It pays nothing for evening out
 * differences well below the noise, and for a fixed threshold t it is a sum over ranks, so that a
 * move costs two terms. The exponential is replaced by a power, which vectorises. */
#pragma once

#include <math.h>

enum { PHASES = 16 };

typedef struct phases {
    float at[PHASES];
} phases;

typedef struct peak_model {
    phases ticks;
    phases noise, per_noise; /* above 0, and its inverse */
} peak_model;

static inline void phases_add(phases *restrict self, const phases *restrict more, float factor)
{
    for (int p = 0; p < PHASES; p++)
        self->at[p] += factor * more->at[p];
}

/* In a fixed order, so that all vector widths give the same bits. */
static inline float phases_sum(phases terms)
{
    for (int p = 0; p < PHASES / 2; p++)
        terms.at[p] += terms.at[p + PHASES / 2];
    for (int p = 0; p < PHASES / 4; p++)
        terms.at[p] += terms.at[p + PHASES / 4];
    for (int p = 1; p < PHASES / 4; p++)
        terms.at[0] += terms.at[p];
    return terms.at[0];
}

/* One rank's term over all phases, if its work were `work` + sign * `change`. */
static inline float peak_hinge(const peak_model *model, const phases *threshold, const phases *work,
                               const phases *change, float sign)
{
    phases terms;
#pragma omp simd
    for (int p = 0; p < PHASES; p++) {
        const float over = work->at[p] + sign * change->at[p] - threshold->at[p];
        float power = 1 + (over < 0 ? over : 0) * model->per_noise.at[p] / 8;
        power = power > 0 ? power : 0;
        power *= power;
        power *= power;
        terms.at[p] =
            model->ticks.at[p] * (model->noise.at[p] * power * power + (over > 0 ? over : 0));
    }
    return phases_sum(terms);
}

/* `squares` is the sum of the squares of the agents' work, on average over each phase. */
peak_model peak_model_of(const phases *ticks, const phases *squares, int ranks);

/* Moves the threshold towards the best one, by Newton's method. */
void peak_settle(const peak_model *model, const phases *work, int ranks, int steps,
                 phases *threshold);

/* In agent steps, over the whole pilot. */
double peak_expected(const peak_model *model, const phases *work, int ranks);
