#include "harness/planned/peak.h"

#include "partitioners/core/simd.h"

/* The hinge's width, in standard deviations of a rank's work if agents came independently. */
static const float NOISE_WIDTH = 1.5f;
enum { STEPS_TO_CONVERGE = 12 };

peak_model peak_model_of(const phases *ticks, const phases *squares, int ranks)
{
    peak_model model = {.ticks = *ticks};
    for (int p = 0; p < PHASES; p++) {
        model.noise.at[p] = fmaxf(1e-6f, NOISE_WIDTH * sqrtf(squares->at[p] / (float)ranks));
        model.per_noise.at[p] = 1 / model.noise.at[p];
    }
    return model;
}

/* At the best threshold, the hinges' slopes add up to 1. It is never below the largest work. */
VECTORISED void peak_settle(const peak_model *model, const phases *work, int ranks, int steps,
                            phases *threshold)
{
    phases most = work[0];
    for (int r = 1; r < ranks; r++)
        for (int p = 0; p < PHASES; p++)
            most.at[p] = work[r].at[p] > most.at[p] ? work[r].at[p] : most.at[p];
    phases t = *threshold;
    for (int step = 0; step <= steps; step++) {
        for (int p = 0; p < PHASES; p++)
            t.at[p] = t.at[p] > most.at[p] ? t.at[p] : most.at[p];
        *threshold = t;
        phases slope = {0};
        phases bend = {0};
        for (int r = 0; r < ranks && step < steps; r++)
#pragma omp simd
            for (int p = 0; p < PHASES; p++) {
                float base = 1 + (work[r].at[p] - t.at[p]) * model->per_noise.at[p] / 8;
                base = base > 0 ? base : 0;
                const float sixth = base * base * base * (base * base * base);
                slope.at[p] += sixth * base;
                bend.at[p] += sixth;
            }
        for (int p = 0; p < PHASES; p++)
            t.at[p] += (slope.at[p] - 1) * model->noise.at[p] * 8 / (7 * bend.at[p] + 1e-6f);
    }
}

VECTORISED double peak_expected(const peak_model *model, const phases *work, int ranks)
{
    phases threshold = {0};
    peak_settle(model, work, ranks, STEPS_TO_CONVERGE, &threshold);
    double sum = 0;
    for (int p = 0; p < PHASES; p++)
        sum += (double)model->ticks.at[p] * threshold.at[p];
    for (int r = 0; r < ranks; r++)
        sum += peak_hinge(model, &threshold, &work[r], &work[r], 0);
    return sum;
}
