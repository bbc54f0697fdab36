/* Finds the nearest of the ranks' centres, in a k-d tree. */
#pragma once

#include "partitioners/algorithms/shared/items.h"
#include "partitioners/core/heap.h"

typedef struct centre_tree {
    const point *centres;
    int count, axes;
    keyed *order;        /* each node holds a stretch of it */
    point (*box)[2];     /* the corners of node n, whose children are 2n and 2n + 1 */
    double *safe_radius; /* within this squared distance of a centre, no other is nearer */
} centre_tree;

/* Borrows the centres. Usable unless `memory` fails. */
centre_tree centre_tree_create(const point *centres, int count, int axes, arena *memory);

/* Must follow every change of the centres. */
void centre_tree_update(centre_tree *self);

int centre_tree_search(const centre_tree *self, const point *at, keyed present);

/* Keeps `present` unless another is nearer. */
static inline int centre_tree_nearest(const centre_tree *self, point at, int present)
{
    const double distance = squared_distance(at, self->centres[present]);
    if (distance <= self->safe_radius[present])
        return present;
    return centre_tree_search(self, &at, (keyed){distance, present});
}
