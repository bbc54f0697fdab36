#include "scenarios/traces/tally.h"

#include "partitioners/core/simd.h"
#include "scenarios/traces/ids.h"

enum { LONGEST_DROPOUT = 2, INTERVALS_ALL_MEASURED = 256, LATER_STEP = 16 };

tally tally_start(const source_info *info)
{
    const crowdcut_box box = world_box(&info->world);
    tally started = {.scale = info->scale,
                     .facts = {.extent = EMPTY_EXTENT, .unit = info->unit ? info->unit : "m"},
                     .newcomers = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
                     .present = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
                     .departed = id_table_new(NULL)};
    for (int a = 0; a < 3; a++)
        if (world_is_periodic(&info->world, a))
            started.period[a] = (box.high[a] - box.low[a]) * info->scale.per_unit;
    return started;
}

VECTORISED static void widen(const int32_t *values, size_t count, double origin, double per_unit,
                             double *min, double *max)
{
    int32_t least = INT32_MAX;
    int32_t most = INT32_MIN;
    for (size_t i = 0; i < count; i++) {
        least = MIN(least, values[i]);
        most = MAX(most, values[i]);
    }
    *min = fmin(*min, (origin * per_unit + least) / per_unit);
    *max = fmax(*max, (origin * per_unit + most) / per_unit);
}

static void find_newcomers(tally *self, const frame *next)
{
    const uint64_t *before = (const uint64_t *)self->present->data;
    const size_t count = self->present->len;
    g_array_set_size(self->newcomers, 0);
    if (next->count == count && (count == 0 || !memcmp(before, next->id, count * sizeof *before)))
        return;
    const size_t now = (size_t)self->facts.frames;
    for (size_t i = 0, j = 0; i < next->count || j < count;)
        if (i == next->count || (j < count && before[j] < next->id[i]))
            g_hash_table_insert(self->departed, ID_KEY(before[j++]), GSIZE_TO_POINTER(now));
        else if (j == count || next->id[i] < before[j]) {
            const size_t left =
                GPOINTER_TO_SIZE(g_hash_table_lookup(self->departed, ID_KEY(next->id[i])));
            if (left == 0)
                g_array_append_val(self->newcomers, next->id[i]);
            self->facts.dropouts += left > 0 && now - left <= LONGEST_DROPOUT;
            i++;
        } else {
            i++;
            j++;
        }
    g_array_set_size(self->present, 0);
    g_array_append_vals(self->present, next->id, (guint)next->count);
}

static void sample(tally *self, const frame *next)
{
    size_t i = self->spread.skip;
    for (; i < next->count; i += self->spread.skip + 1) {
        double position[3] = {0};
        for (int a = 0; a < frame_dimensions(next); a++)
            position[a] = self->scale.origin[a] + next->position[a][i] / self->scale.per_unit;
        spread_add(&self->spread, next->id[i], position);
    }
    self->spread.skip = i - next->count;
}

/* Of a long trace, only some intervals are measured, and stand for the others. */
static void measure_stride(tally *self, const frame *next)
{
    const bool is_late = self->facts.frames > INTERVALS_ALL_MEASURED;
    if (self->probes.count > 0) {
        const double weight = is_late ? LATER_STEP : 1;
        self->strides += weight * motion_measure(&self->probes, next, self->period).stride;
        self->intervals += weight;
    }
    self->probes.count = 0;
    if (!is_late || self->facts.frames % LATER_STEP == 0)
        probes_take(&self->probes, next);
}

double tally_stride(const tally *self)
{
    return self->strides / fmax(1, self->intervals) / self->scale.per_unit;
}

void tally_add(tally *self, const frame *next)
{
    find_newcomers(self, next);
    measure_stride(self, next);
    self->facts.agents += self->newcomers->len;
    self->facts.rows += (int64_t)next->count;
    self->facts.frames++;
    if (next->count == 0)
        return;
    self->peak_agents = MAX(self->peak_agents, (int64_t)next->count);
    self->has_weights |= next->weight != NULL;
    self->has_ranks |= next->rank != NULL;
    for (size_t i = 0; next->rank && i < next->count; i++)
        self->recorded_ranks = MAX(self->recorded_ranks, MIN(next->rank[i], INT_MAX - 1) + 1);
    extent *box = &self->facts.extent;
    for (int a = 0; a < frame_dimensions(next); a++)
        widen(next->position[a], next->count, self->scale.origin[a], self->scale.per_unit,
              &box->axis[a].min, &box->axis[a].max);
    if (!next->z)
        box->zmin = box->zmax = 0;
    sample(self, next);
}

extent tally_bulk(const tally *self)
{
    const extent most = spread_trimmed(&self->spread, 0.05);
    const extent fence = extent_grown(most, 2 * extent_length(&most));
    return extent_length(&most) > 0 && !extent_holds(&fence, &self->facts.extent)
               ? spread_within(&self->spread, &fence)
               : self->facts.extent;
}

void tally_clear(tally *self)
{
    g_array_unref(self->newcomers);
    g_array_unref(self->present);
    g_hash_table_unref(self->departed);
    spread_clear(&self->spread);
}
