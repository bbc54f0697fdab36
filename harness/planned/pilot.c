#include "harness/planned/pilot.h"

#include "metrics/scoring/neighbours.h"
#include "partitioners/core/costs.h"
#include "partitioners/core/status.h"

enum { SAMPLES = 16 * PHASES };

crowdcut_status pilot_open(pilot *self, const char *name, const source_options *options,
                           const crowdcut_setup *setup, crowdcut_error *err)
{
    *self = (pilot){.costs = costs_scaled(&setup->costs, 1 / setup->weight_unit),
                    .ranks = setup->ranks,
                    .work = g_array_new(FALSE, FALSE, sizeof(float)),
                    .neighbours = g_array_new(FALSE, TRUE, sizeof(int))};
    TRY(source_open(name, options, &self->source, err));
    return grid_create(&self->source->info.world, self->source->info.scale, &self->grid, err);
}

void pilot_close(pilot *self)
{
    grid_destroy(self->grid);
    source_close(self->source);
    g_clear_pointer(&self->work, g_array_unref);
    g_clear_pointer(&self->neighbours, g_array_unref);
}

static void take_sample(pilot *self)
{
    const frame *now = self->frame;
    const double unit = self->source->info.weight_unit > 0 ? self->source->info.weight_unit : 1;
    float *work = (void *)g_array_set_size(self->work, (guint)now->count)->data;
    int *neighbours = (void *)g_array_set_size(self->neighbours, (guint)now->count)->data;
    if (self->costs.pair > 0)
        neighbours_count(self->grid, now, neighbours);
    double squares = 0;
    for (size_t i = 0; i < now->count; i++) {
        work[i] = (float)(frame_weight(now, i) / unit + self->costs.pair * neighbours[i] / 2);
        squares += work[i] * work[i];
    }
    self->phase = (int)(now->index * PHASES / self->source->info.frames);
    self->sample_ticks = (float)self->pending_ticks;
    self->pending_ticks = 0;
    self->ticks.at[self->phase] += self->sample_ticks;
    self->squares.at[self->phase] += self->sample_ticks * (float)squares;
}

crowdcut_status pilot_advance(pilot *self, crowdcut_error *err)
{
    TRY(source_next(self->source, &self->frame, err));
    self->sample_ticks = 0;
    if (!self->frame)
        return CROWDCUT_OK;
    const int64_t frames = self->source->info.frames;
    const int64_t index = self->frame->index;
    self->pending_ticks += self->frame->ticks;
    if (!self->frame->between && (index + 1) * SAMPLES / frames > index * SAMPLES / frames)
        take_sample(self);
    return CROWDCUT_OK;
}

void pilot_average(const pilot *self, phases *sum)
{
    for (int p = 0; p < PHASES; p++)
        sum->at[p] = self->ticks.at[p] > 0 ? sum->at[p] / self->ticks.at[p] : 0;
}

peak_model pilot_peak_model(const pilot *self)
{
    phases squares = self->squares;
    pilot_average(self, &squares);
    return peak_model_of(&self->ticks, &squares, self->ranks);
}

/* A copy in another format may have fewer digits. */
static bool is_same_frame(const source *first, const frame *a, const source *second, const frame *b)
{
    const scale *of_a = &first->info.scale;
    const scale *of_b = &second->info.scale;
    const double tolerance = 1 / of_a->per_unit + 1 / of_b->per_unit;
    bool same = a->count == b->count;
    for (int axis = 0; axis < MIN(frame_dimensions(a), frame_dimensions(b)); axis++)
        for (size_t i = 0; i < a->count && same; i++)
            same = fabs(of_a->origin[axis] + a->position[axis][i] / of_a->per_unit -
                        of_b->origin[axis] - b->position[axis][i] / of_b->per_unit) <= tolerance;
    return same;
}

static crowdcut_status next_own_frame(source *from, const frame **out, crowdcut_error *err)
{
    do
        TRY(source_next(from, out, err));
    while (*out && ((*out)->between || (*out)->count == 0));
    return CROWDCUT_OK;
}

crowdcut_status pilot_is_same_run(source *first, source *second, bool *same, crowdcut_error *err)
{
    for (*same = true; *same;) {
        const frame *a = NULL;
        const frame *b = NULL;
        TRY(next_own_frame(first, &a, err));
        TRY(next_own_frame(second, &b, err));
        if (!a || !b)
            break;
        *same = is_same_frame(first, a, second, b);
    }
    return CROWDCUT_OK;
}
