/* Where the agents are: their extent, and an even sample of positions for what a few rows must not
 * decide. */
#pragma once

#include <glib.h>
#include <math.h>

#include "scenarios/source.h"

#define EMPTY_EXTENT ((extent){{INFINITY, -INFINITY, INFINITY, -INFINITY, INFINITY, -INFINITY}})

static inline void extent_include(extent *self, const double position[3])
{
    for (int a = 0; a < 3; a++) {
        self->axis[a].min = MIN(position[a], self->axis[a].min);
        self->axis[a].max = MAX(position[a], self->axis[a].max);
    }
}

/* A point of the plane. */
static inline void extent_add(extent *self, double x, double y)
{
    extent_include(self, (const double[]){x, y, 0});
}

/* How far a position lies outside, on the worst axis; not above 0 inside. */
static inline double extent_excess(const extent *self, const double position[3])
{
    double excess = -INFINITY;
    for (int a = 0; a < 3; a++)
        excess = MAX(excess, MAX(self->axis[a].min - position[a], position[a] - self->axis[a].max));
    return excess;
}

/* The longest side. */
double extent_length(const extent *self);
extent extent_grown(extent self, double margin);
extent extent_union(extent self, extent other);
extent extent_divided(extent self, double divisor);
bool extent_holds(const extent *self, const extent *other);

typedef struct spread_point {
    uint64_t id;
    double position[3];
} spread_point;

/* Starts as {0}. Its owner passes over `skip` rows, counting down, and adds the next. */
typedef struct spread {
    GArray *points;
    uint64_t skip, halvings, random;
} spread;

void spread_add(spread *self, uint64_t id, const double position[3]);
void spread_clear(spread *self);
size_t spread_count(const spread *self);

/* What is left on each axis without this share of the points at either end. */
extent spread_trimmed(const spread *self, double share);

/* Of the points inside a fence. */
extent spread_within(const spread *self, const extent *fence);
