#include "scenarios/traces/tally.h"

#include "partitioners/core/simd.h"
#include "scenarios/traces/ids.h"

tally tally_start(const source_info *info)
{
    return (tally){.scale = info->scale,
                   .facts = {.extent = EMPTY_EXTENT, .unit = info->unit ? info->unit : "m"},
                   .newcomers = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
                   .present = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
                   .known = id_table_new(NULL)};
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
    for (size_t i = 0, j = 0; i < next->count; i++) {
        while (j < count && before[j] < next->id[i])
            j++;
        if (j < count && before[j] == next->id[i])
            j++;
        else if (g_hash_table_add(self->known, ID_KEY(next->id[i])))
            g_array_append_val(self->newcomers, next->id[i]);
    }
    g_array_set_size(self->present, 0);
    g_array_append_vals(self->present, next->id, (guint)next->count);
}

void tally_add(tally *self, const frame *next)
{
    find_newcomers(self, next);
    self->facts.agents += self->newcomers->len;
    self->facts.rows += (int64_t)next->count;
    self->facts.frames++;
    if (next->count == 0)
        return;
    self->peak_agents = MAX(self->peak_agents, (int64_t)next->count);
    self->has_weights |= next->weight != NULL;
    self->has_ranks |= next->rank != NULL;
    for (size_t i = 0; next->rank && i < next->count; i++)
        self->recorded_ranks = MAX(self->recorded_ranks, next->rank[i] + 1);
    extent *box = &self->facts.extent;
    widen(next->x, next->count, self->scale.origin_x, self->scale.per_unit, &box->xmin, &box->xmax);
    widen(next->y, next->count, self->scale.origin_y, self->scale.per_unit, &box->ymin, &box->ymax);
}

void tally_clear(tally *self)
{
    g_array_unref(self->newcomers);
    g_array_unref(self->present);
    g_hash_table_unref(self->known);
}
