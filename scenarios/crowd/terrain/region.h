/* A piece of ground, or a single spot, where agents start, head for or leave. */
#pragma once

#include "partitioners/core/frame.h"
#include "scenarios/crowd/terrain/geometry.h"
#include "scenarios/ground.h"

typedef struct region {
    segment *edges; /* as ground_walls orders them; a spot has one, of no length */
    size_t edge_count;
    box bounds;
    GArray *trapezoids;
    GArray *pieces; /* a point on the outline of each connected piece */
} region;

region *region_of_ground(const ground *area, scale units);
region *region_of_spot(point spot);
void region_destroy(region *self);

bool region_holds(const region *self, point p);

/* p itself if it is inside. */
point region_nearest(const region *self, point p);

/* Maps the unit square evenly onto the region. The first share runs from bottom to top. */
point region_point(const region *self, double up, double across);

/* The index after the last edge of the ring that starts with edge `first`. */
size_t region_ring_end(const region *self, size_t first);
