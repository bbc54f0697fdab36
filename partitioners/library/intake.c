#include "partitioners/library/intake.h"

#include <math.h>
#include <stdlib.h>

#include "partitioners/core/simd.h"
#include "partitioners/core/status.h"
#include "partitioners/geometry/grid.h"

scale intake_scale(const crowdcut_world *world)
{
    const crowdcut_box box = world_box(world);
    scale made = {0};
    double longest = 0;
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++) {
        made.origin[a] = box.low[a];
        longest = fmax(longest, box.high[a] - box.low[a]);
    }
    made.per_unit = pow(10, floor(log10((1 << 28) / (longest + world->sector_size + world->view))));
    return made;
}

void intake_release(intake *self)
{
    free(self->order.at);
    free(self->spare.at);
    free(self->id.at);
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
        free(self->position[a].at);
    free(self->weight.at);
    free(self->rank.at);
    free(self->sector.at);
}

static bool is_ascending(const uint64_t *id, size_t count)
{
    bool ascending = true;
    for (size_t i = 1; i < count; i++)
        ascending &= id[i - 1] < id[i];
    return ascending;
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
        for (size_t i = 0; i < count; i++)
            self->order.at[i] = (sort_entry){agents->id[i], i};
        radix_sort(self->order.at, self->spare.at, count);
    }
    for (size_t i = 0; i < count; i++) {
        self->id.at[i] = self->reordered ? self->order.at[i].key : i;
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
    const int dimensions = world_dimensions(world);
    if (count > FRAME_MAX_AGENTS ||
        (count > 0 && !(agents->x && agents->y && (agents->z || dimensions == 2))))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "give %s of at most %d agents",
                             dimensions == 2 ? "x and y" : "x, y and z", FRAME_MAX_AGENTS);
    if (count > 0 && agents->z && dimensions == 2)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "the agents have a z, but the world has two dimensions; set its "
                             "`dimensions` to 3, or leave z out");
    TRY(take_ids(self, agents, out, err));
    const size_t weights = agents->weight ? count : 0;
    if (!VECTOR_RESIZE(self->weight, weights))
        return fail_memory(err);

    const double per_unit = intake_scale(world).per_unit;
    const crowdcut_box box = world_box(world);
    const double *const lengths[] = {agents->x, agents->y, agents->z};
    for (int a = 0; a < dimensions; a++) {
        if (!VECTOR_RESIZE(self->position[a], count))
            return fail_memory(err);
        const double period = world_is_periodic(world, a) ? box.high[a] - box.low[a] : 0;
        if (!take_axis(self, count, lengths[a], box.low[a], period, per_unit, self->position[a].at))
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "a position is infinite or not a number; leave such agents out");
        out->position[a] = self->position[a].at;
    }
    for (size_t i = 0; i < weights; i++) {
        self->weight.at[i] = agents->weight[intake_index(self, i)];
        if (self->weight.at[i] > FRAME_MAX_WEIGHT)
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "agent %zu has the weight %u; scale weights to at most %d",
                                 intake_index(self, i), self->weight.at[i], FRAME_MAX_WEIGHT);
    }
    for (int a = 0; agents->box && a < dimensions; a++)
        if (!(agents->box->high[a] > agents->box->low[a] &&
              isfinite(agents->box->high[a] - agents->box->low[a])))
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "the frame's box runs from %g to %g on %c; give it a length",
                                 agents->box->low[a], agents->box->high[a], 'x' + a);
    out->box = agents->box;
    out->weight = agents->weight ? self->weight.at : NULL;
    return CROWDCUT_OK;
}

crowdcut_status intake_indices(const intake *self, const crowdcut_agents *agents, const int *values,
                               const char *what, int limit, index_list *room, const int **out,
                               crowdcut_error *err)
{
    *out = NULL;
    if (!values)
        return CROWDCUT_OK;
    if (!VECTOR_RESIZE(*room, agents->count))
        return fail_memory(err);
    for (size_t i = 0; i < agents->count; i++) {
        room->at[i] = values[intake_index(self, i)];
        if (room->at[i] < CROWDCUT_NONE || room->at[i] >= limit)
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "agent %zu has the %s %d; give 0 to %d, or CROWDCUT_NONE",
                                 intake_index(self, i), what, room->at[i], limit - 1);
    }
    *out = room->at;
    return CROWDCUT_OK;
}
