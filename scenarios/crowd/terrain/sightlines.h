/* Finds the corners that can be seen from a point, without trying them all. */
#pragma once

#include "scenarios/crowd/terrain/walls.h"

typedef struct sightlines sightlines;

/* The walls must outlive the result. */
sightlines *sightlines_create(const walls *outline, const point *corners, int32_t count);
void sightlines_destroy(sightlines *self);

/* The indices (int32_t), ascending, of the corners to which the way is clear, and with `mutual` the
 * way back too. Among very many it may leave out one that has a nearer one in about its direction.
 */
GArray *sightlines_from(const sightlines *self, point from, bool mutual);

/* For sorting corners, or records that start with one. */
static inline int compare_leading_i32(const void *a, const void *b)
{
    return *(const int32_t *)a - *(const int32_t *)b;
}
