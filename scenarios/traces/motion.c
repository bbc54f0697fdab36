#include "scenarios/traces/motion.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

#include "partitioners/core/simd.h"

/* With fewer, a low correlation may be chance. */
enum { LEAST_TO_MIX = 32 };

void probes_take(probes *self, const frame *from)
{
    self->count = MIN(from->count, MOTION_PROBES);
    for (size_t p = 0; p < self->count; p++) {
        const size_t agent = p * from->count / self->count;
        self->id[p] = from->id[agent];
        self->position[p] = frame_coordinates(from, agent);
    }
}

static int compare_ids(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static int compare_reals(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double covariance(const double *a, const double *b, size_t count)
{
    double sum_a = 0;
    double sum_b = 0;
    double sum_ab = 0;
    for (size_t i = 0; i < count; i++) {
        sum_a += a[i] - a[0];
        sum_b += b[i] - b[0];
        sum_ab += (a[i] - a[0]) * (b[i] - b[0]);
    }
    return (sum_ab - sum_a * sum_b / (double)count) / (double)count;
}

/* Random places on a ring lie apart by a variance of a twelfth of its length squared. */
static bool axis_is_mixed(const double *from, const double *step, size_t count, double period)
{
    const double of_steps = covariance(step, step, count);
    if (period > 0)
        return of_steps > 0.7 * period * period / 12;
    const double before = covariance(from, from, count);
    const double shared = before + covariance(from, step, count);
    const double after = 2 * shared - before + of_steps;
    return shared <= 0.3 * sqrt(before * fmax(after, 0));
}

motion motion_measure(const probes *before, const frame *after, const double period[3])
{
    double from[3][MOTION_PROBES];
    double step[3][MOTION_PROBES];
    double length[MOTION_PROBES];
    size_t count = 0;
    for (size_t p = 0; p < before->count && after->count > 0; p++) {
        const uint64_t *id =
            bsearch(&before->id[p], after->id, after->count, sizeof *id, compare_ids);
        if (!id)
            continue;
        const coordinates to = frame_coordinates(after, (size_t)(id - after->id));
        double squares = 0;
        for (int a = 0; a < 3; a++) {
            from[a][count] = before->position[p].along[a];
            step[a][count] = motion_step(before->position[p].along[a], to.along[a], period[a]);
            squares += step[a][count] * step[a][count];
        }
        length[count++] = sqrt(squares);
    }
    if (count == 0)
        return (motion){0};
    qsort(length, count, sizeof *length, compare_reals);
    motion found = {length[3 * (count - 1) / 4], count >= LEAST_TO_MIX};
    for (int a = 0; a < frame_dimensions(after); a++)
        found.is_mixed &= axis_is_mixed(from[a], step[a], count, period[a]);
    return found;
}

VECTORISED void motion_wrap(const int32_t *in, size_t count, double start, double end, int32_t *out)
{
    const double period = end - start;
    const double first = CLAMP(ceil(start - 1e-4), INT32_MIN, INT32_MAX);
    const double last = CLAMP(ceil(end - 1e-4) - 1, first, INT32_MAX);
    for (size_t i = 0; i < count; i++) {
        const double moved = rint(in[i] - floor((in[i] - start + 1e-4) / period) * period);
        out[i] = (int32_t)CLAMP(moved, first, last);
    }
}
