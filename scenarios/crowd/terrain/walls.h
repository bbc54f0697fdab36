/* The outline that agents' centres stay within, in a tree of bounding boxes. */
#pragma once

#include "scenarios/crowd/terrain/region.h"

enum { WALL_GAP = METRE / 200 }; /* left between a centre and the outline, against rounding */

typedef struct walls walls;

walls *walls_create(const region *floor);
void walls_destroy(walls *self);

/* A wall that the line touches, or NULL. */
const segment *walls_blocking(const walls *self, segment line);

/* A wall in the way if the line's end is missed by a little, as a walking agent's will be, or NULL.
 */
const segment *walls_in_clearance(const walls *self, segment line);

/* Whether any wall is nearer to p than `reach`. */
bool walls_within(const walls *self, point p, int32_t reach);

/* The distance from p to the nearest wall within 30 degrees of a direction. */
double walls_distance_ahead(const walls *self, point p, vector direction);

/* A box near p, within `reach` of it, that keeps clear of the walls. It holds p, or is empty. */
box walls_free_box(const walls *self, point p, int32_t reach);

/* Whether an agent at p can keep this velocity for `ticks`, and then stand clear of the walls. */
bool walls_allow(const walls *self, point p, point velocity, int ticks);

/* A velocity like the wanted one that slides along the walls, and that they allow. */
point walls_slide(const walls *self, point p, point wanted, int ticks);
