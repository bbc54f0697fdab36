/* Checks on the rings of polygons that take n log n time for any shape. GEOS pairs sides by their
 * bounding boxes, which takes n squared where long sides lie close together. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A piece of an area's outline, with walkable ground on its left. */
typedef struct wall {
    double x0, y0, x1, y1;
} wall;

/* Whether the closed rings need neither repair nor joining: none touches itself or another, each
 * hole lies directly in its own polygon, and no polygon lies on another. `polygons` says which
 * one each wall belongs to. */
bool outline_is_simple(const wall *walls, const unsigned *polygons, size_t count);

/* Whether more than `limit` pairs of walls have bounding boxes that meet. */
bool outline_overlaps_exceed(const wall *walls, size_t count, size_t limit);
