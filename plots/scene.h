/* A frame as one run has distributed it, which is what maps are drawn from. */
#pragma once

#include <math.h>

#include "metrics/results.h"
#include "scenarios/source.h"

/* Borrows everything. On a live rank, the frame holds only that rank's agents. */
typedef struct scene {
    const grid *grid;
    const ground *ground; /* NULL for open ground */
    const frame *frame;
    int ranks;
    const int *agent_rank;     /* by index in the frame */
    const int *sector_owner;   /* at level sectors, else NULL */
    const crowdcut_box *boxes; /* at level regions, for each rank; else NULL */
    const int *subscribers;    /* how many ranks subscribe to each sector; may be NULL */
    const rank_counts *counts; /* for each rank; may be NULL */
    int64_t migrations;        /* since frame 0 */
} scene;

/* A length in the source's unit, in the frames' coordinates. */
static inline double scene_coordinate(const grid *world, int axis, double length)
{
    return (length - world->scale.origin[axis]) * world->scale.per_unit;
}

/* The box that a map shows, in the frames' coordinates. */
typedef struct viewport {
    int dimensions;
    double start[CROWDCUT_MAX_AXES], length[CROWDCUT_MAX_AXES];
    bool periodic[CROWDCUT_MAX_AXES];
} viewport;

viewport viewport_of(const grid *world);

/* How far a coordinate lies from the start of its axis, held inside. */
static inline double viewport_clamp(const viewport *self, int axis, double coordinate)
{
    return fmin(fmax(coordinate - self->start[axis], 0), self->length[axis]);
}

/* The same, but a periodic axis wraps. */
static inline double viewport_wrap(const viewport *self, int axis, double coordinate)
{
    const double laps =
        self->periodic[axis] ? floor((coordinate - self->start[axis]) / self->length[axis]) : 0;
    return viewport_clamp(self, axis, coordinate - laps * self->length[axis]);
}

/* A view along one axis, and its lower left corner in the picture. */
typedef struct projection {
    int across, up, depth;
    double left, bottom;
} projection;

/* A plane has one. Space has three, as on a technical drawing: x-y from above, x-z from the front
 * over it, and y-z from the right beside that. Sizes are in the viewport's unit. */
typedef struct projections {
    int count;
    double width, height;
    projection view[CROWDCUT_MAX_AXES];
} projections;

projections viewport_project(const viewport *self);

/* Spreads ids evenly over 32 bits, to choose among agents without favouring any. */
static inline uint32_t scene_priority(uint64_t id)
{
    id = (id ^ (id >> 32)) * 0x9e3779b97f4a7c15U;
    return (uint32_t)(((id ^ (id >> 32)) * 0x9e3779b97f4a7c15U) >> 32);
}
