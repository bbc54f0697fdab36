/* The agents present at one moment, in fixed point so that sums are exact in any order. */
#pragma once

#include <math.h>

#include "partitioners/crowdcut.h"

enum { FRAME_MAX_AGENTS = 50000000, FRAME_MAX_WEIGHT = 1000000 };

/* Sums of ticks that differ by less are the same moment. */
static const double TICK_ROUNDING = 1e-4;

/* What a frame's coordinates mean: a length is origin + coordinate / per_unit. */
typedef struct scale {
    CROWDCUT_BY_AXIS(double, origin, origin_x, origin_y, origin_z);
    double per_unit; /* a power of ten, so that decimal input and ties in sight stay exact */
} scale;

/* Undoes the rounding error of a decimal length, so that whole numbers compare exactly. */
static inline double scale_snap(double coordinate)
{
    const double whole = round(coordinate);
    return fabs(coordinate - whole) <= 1e-4 ? whole : coordinate;
}

static inline double scale_coordinate(scale self, int axis, double length)
{
    return scale_snap((length - self.origin[axis]) * self.per_unit);
}

/* Borrows its arrays. */
typedef struct frame {
    int64_t index; /* from 0 */
    double time_s; /* since frame 0; NAN if the source has no clock */
    double ticks;  /* how many the frame stands for */
    size_t count;
    const uint64_t *id;                                   /* ascending and distinct */
    CROWDCUT_BY_AXIS(const int32_t *, position, x, y, z); /* z is NULL in two dimensions */
    const uint32_t *weight;                               /* NULL if all are 1 */
    const int *rank;   /* as the trace's own simulator chose, or NULL */
    const int *sector; /* of a graph, as the source names them; NULL or NONE for the nearest */
    const crowdcut_box *box; /* in lengths, where the simulator's own shrinks and grows, or NULL */
    bool between;            /* added between two of the source's own frames */
    const int *road; /* among the source's roads, as its lane or edge names it; NULL or NONE */
} frame;

static inline int frame_dimensions(const frame *self)
{
    return self->z ? 3 : 2;
}

/* One agent's coordinates; 0 on an axis that the world lacks. */
typedef struct coordinates {
    int32_t along[CROWDCUT_MAX_AXES];
} coordinates;

static inline coordinates frame_coordinates(const frame *self, size_t agent)
{
    return (coordinates){{self->x[agent], self->y[agent], self->z ? self->z[agent] : 0}};
}

static inline uint32_t frame_weight(const frame *self, size_t agent)
{
    return self->weight ? self->weight[agent] : 1;
}

/* A sum over the agents, so the shares of any split add up to the whole frame's. A movement's
 * checksum is the sum over its frames. */
uint64_t frame_checksum(const frame *self);
