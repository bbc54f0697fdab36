#include "partitioners/core/intake.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "partitioners/core/simd.h"
#include "partitioners/core/status.h"

scale intake_scale(const crowdcut_world *world)
{
    const double extent =
        fmax(world->x1 - world->x0, world->y1 - world->y0) + world->sector_size + world->view;
    return (scale){world->x0, world->y0, pow(10, floor(log10((1 << 28) / extent)))};
}

void intake_release(intake *self)
{
    free(self->order.at);
    free(self->spare.at);
    free(self->id.at);
    free(self->x.at);
    free(self->y.at);
    free(self->weight.at);
}

static bool is_ascending(const uint64_t *id, size_t count)
{
    bool ascending = true;
    for (size_t i = 1; i < count; i++)
        ascending &= id[i - 1] < id[i];
    return ascending;
}

/* A radix sort over the digits in which ids differ, since qsort would outlast most algorithms. */
static void sort_by_id(intake *self, const uint64_t *id, size_t count)
{
    enum { BITS = 11, DIGITS = 1 << BITS };
    numbered_id *from = self->order.at;
    numbered_id *to = self->spare.at;
    uint64_t differing = 0;
    for (size_t i = 0; i < count; i++) {
        from[i] = (numbered_id){id[i], i};
        differing |= id[i] ^ id[0];
    }
    for (int shift = 0; shift < 64; shift += BITS) {
        if ((differing >> shift) % DIGITS == 0)
            continue;
        size_t next[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            next[(from[i].id >> shift) % DIGITS + 1]++;
        for (size_t d = 1; d < DIGITS; d++)
            next[d] += next[d - 1];
        for (size_t i = 0; i < count; i++)
            to[next[(from[i].id >> shift) % DIGITS]++] = from[i];
        numbered_id *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != self->order.at)
        memcpy(self->order.at, from, count * sizeof *from);
}

static crowdcut_status take_ids(intake *self, const crowdcut_agents *agents, frame *out,
                                crowdcut_error *err)
{
    const size_t count = agents->count;
    self->reordered = agents->id && !is_ascending(agents->id, count);
    out->id = agents->id;
    if (agents->id && !self->reordered)
        return CROWDCUT_OK;
    if (!VECTOR_RESIZE(self->id, count))
        return fail_memory(err);
    out->id = self->id.at;
    if (self->reordered) {
        if (!VECTOR_RESIZE(self->order, count) || !VECTOR_RESIZE(self->spare, count))
            return fail_memory(err);
        sort_by_id(self, agents->id, count);
    }
    for (size_t i = 0; i < count; i++) {
        self->id.at[i] = self->reordered ? self->order.at[i].id : i;
        if (i > 0 && self->id.at[i] == self->id.at[i - 1])
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "agents %zu and %zu both have the id %llu; give each its own",
                                 intake_index(self, i - 1), intake_index(self, i),
                                 (unsigned long long)self->id.at[i]);
    }
    return CROWDCUT_OK;
}

/* `period` is 0 for an axis that does not wrap. Gives false if a length is not finite. */
VECTORISED static bool take_axis(const intake *self, size_t count, const double *length,
                                 double origin, double period, double per_unit,
                                 int32_t *restrict coordinate)
{
    const double limit = INT32_MAX;
    const double per_period = period > 0 ? 1 / period : 0;
    int faults = 0;
    for (size_t i = 0; i < count; i++) {
        const double offset = length[intake_index(self, i)] - origin;
        double value = floor((offset - floor(offset * per_period) * period) * per_unit + 0.5);
        faults += offset * 0 != 0;
        value = value < limit ? value : limit;
        coordinate[i] = (int32_t)(value > -limit ? value : -limit);
    }
    return faults == 0;
}

crowdcut_status intake_frame(intake *self, const crowdcut_world *world,
                             const crowdcut_agents *agents, frame *out, crowdcut_error *err)
{
    const size_t count = out->count = agents->count;
    if (count > FRAME_MAX_AGENTS || (count > 0 && !(agents->x && agents->y)))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "give x and y of at most %d agents",
                             FRAME_MAX_AGENTS);
    TRY(take_ids(self, agents, out, err));
    const size_t weights = agents->weight ? count : 0;
    if (!VECTOR_RESIZE(self->x, count) || !VECTOR_RESIZE(self->y, count) ||
        !VECTOR_RESIZE(self->weight, weights))
        return fail_memory(err);

    const double per_unit = intake_scale(world).per_unit;
    const double period_x = world->periodic_x ? world->x1 - world->x0 : 0;
    const double period_y = world->periodic_y ? world->y1 - world->y0 : 0;
    if (!take_axis(self, count, agents->x, world->x0, period_x, per_unit, self->x.at) ||
        !take_axis(self, count, agents->y, world->y0, period_y, per_unit, self->y.at))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "a position is infinite or not a number; leave such agents out");
    for (size_t i = 0; i < weights; i++) {
        self->weight.at[i] = agents->weight[intake_index(self, i)];
        if (self->weight.at[i] > FRAME_MAX_WEIGHT)
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "agent %zu has the weight %u; scale weights to at most %d",
                                 intake_index(self, i), self->weight.at[i], FRAME_MAX_WEIGHT);
    }
    out->x = self->x.at;
    out->y = self->y.at;
    out->weight = agents->weight ? self->weight.at : NULL;
    return CROWDCUT_OK;
}
