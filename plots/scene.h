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
    const int *sector_owner;   /* NULL at level agents */
    const int *subscribers;    /* how many ranks subscribe to each sector; may be NULL */
    const rank_counts *counts; /* for each rank; may be NULL */
    int64_t migrations;        /* since frame 0 */
} scene;

/* Where a coordinate lies on an axis, in cells from its start: wrapped, or else held inside. */
static inline double scene_cells_along(const grid_axis *axis, double coordinate)
{
    const double cells = (coordinate - axis->start) / axis->size;
    if (axis->periodic)
        return cells - floor(cells / axis->cells) * axis->cells;
    return cells < 0 ? 0 : cells < axis->cells ? cells : axis->cells;
}

/* A wall of the ground, in the frames' coordinates. */
static inline wall scene_wall(const scene *self, const wall *metres)
{
    const scale *to = &self->grid->scale;
    return (wall){
        (metres->x0 - to->origin_x) * to->per_unit, (metres->y0 - to->origin_y) * to->per_unit,
        (metres->x1 - to->origin_x) * to->per_unit, (metres->y1 - to->origin_y) * to->per_unit};
}

/* Spreads ids evenly over 32 bits, to choose among agents without favouring any. */
static inline uint32_t scene_priority(uint64_t id)
{
    id = (id ^ (id >> 32)) * 0x9e3779b97f4a7c15U;
    return (uint32_t)(((id ^ (id >> 32)) * 0x9e3779b97f4a7c15U) >> 32);
}
