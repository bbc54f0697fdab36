#include "scenarios/traces/spread.h"

#include <stdlib.h>

enum { MOST_POINTS = 1 << 13 };

double extent_length(const extent *self)
{
    return fmax(fmax(self->xmax - self->xmin, self->ymax - self->ymin), self->zmax - self->zmin);
}

extent extent_grown(extent self, double margin)
{
    for (int a = 0; a < 3; a++) {
        self.axis[a].min -= margin;
        self.axis[a].max += margin;
    }
    return self;
}

extent extent_union(extent self, extent other)
{
    for (int a = 0; a < 3; a++) {
        self.axis[a].min = fmin(self.axis[a].min, other.axis[a].min);
        self.axis[a].max = fmax(self.axis[a].max, other.axis[a].max);
    }
    return self;
}

extent extent_divided(extent self, double divisor)
{
    for (int a = 0; a < 3; a++) {
        self.axis[a].min /= divisor;
        self.axis[a].max /= divisor;
    }
    return self;
}

bool extent_holds(const extent *self, const extent *other)
{
    bool holds = true;
    for (int a = 0; a < 3; a++)
        holds &= self->axis[a].min <= other->axis[a].min && other->axis[a].max <= self->axis[a].max;
    return holds;
}

static spread_point *points_of(const spread *self)
{
    return (spread_point *)self->points->data;
}

static uint64_t draw(spread *self)
{
    self->random = self->random * 6364136223846793005U + 1442695040888963407U;
    return self->random >> 24;
}

/* The gaps are random, since even ones could meet the same agents in every frame. */
void spread_add(spread *self, uint64_t id, const double position[3])
{
    if (!self->points)
        self->points = g_array_new(FALSE, FALSE, sizeof(spread_point));
    g_array_append_vals(self->points, &(spread_point){id, {position[0], position[1], position[2]}},
                        1);
    if (self->points->len == MOST_POINTS) {
        for (size_t i = 0; i < MOST_POINTS / 2; i++)
            points_of(self)[i] = points_of(self)[2 * i + (draw(self) & 1)];
        g_array_set_size(self->points, MOST_POINTS / 2);
        self->halvings++;
    }
    self->skip = draw(self) % ((UINT64_C(2) << self->halvings) - 1);
}

void spread_clear(spread *self)
{
    g_clear_pointer(&self->points, g_array_unref);
    *self = (spread){0};
}

size_t spread_count(const spread *self)
{
    return self->points ? self->points->len : 0;
}

static int compare_reals(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

extent spread_trimmed(const spread *self, double share)
{
    const size_t count = spread_count(self);
    const size_t dropped = (size_t)(share * (double)count);
    g_autofree double *values = g_new(double, count);
    extent rest = EMPTY_EXTENT;
    for (int a = 0; a < 3 && count > 0; a++) {
        for (size_t i = 0; i < count; i++)
            values[i] = points_of(self)[i].position[a];
        qsort(values, count, sizeof *values, compare_reals);
        rest.axis[a].min = values[dropped];
        rest.axis[a].max = values[count - 1 - dropped];
    }
    return rest;
}

extent spread_within(const spread *self, const extent *fence)
{
    extent inside = EMPTY_EXTENT;
    for (size_t i = 0; i < spread_count(self); i++)
        if (extent_excess(fence, points_of(self)[i].position) <= 0)
            extent_include(&inside, points_of(self)[i].position);
    return inside;
}
