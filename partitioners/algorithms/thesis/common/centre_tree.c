#include "partitioners/algorithms/thesis/common/centre_tree.h"

#include <math.h>

enum { LEAF_SIZE = 8, MOST_DEPTH = 32 };

static double lesser(double a, double b)
{
    return a < b ? a : b;
}

static double greater(double a, double b)
{
    return a > b ? a : b;
}

centre_tree centre_tree_create(const point *centres, int count, int axes, arena *memory)
{
    return (centre_tree){
        .centres = centres,
        .count = count,
        .axes = axes,
        .order = ARENA_NEW(memory, keyed, count),
        .box = arena_array(memory, (size_t)count + 1, sizeof(point[2])),
        .safe_radius = ARENA_NEW(memory, double, count),
    };
}

static void build(centre_tree *self, int node, keyed *members, int count)
{
    point low = self->centres[members[0].item];
    point high = low;
    int longest = 0;
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++) {
        for (int i = 1; i < count; i++) {
            low.along[a] = lesser(low.along[a], self->centres[members[i].item].along[a]);
            high.along[a] = greater(high.along[a], self->centres[members[i].item].along[a]);
        }
        if (high.along[a] - low.along[a] >= high.along[longest] - low.along[longest])
            longest = a;
    }
    self->box[node][0] = low;
    self->box[node][1] = high;
    if (count <= LEAF_SIZE)
        return;
    for (int i = 0; i < count; i++)
        members[i].key = self->centres[members[i].item].along[longest];
    keyed_sort(members, count);
    build(self, 2 * node, members, count / 2);
    build(self, 2 * node + 1, members + count / 2, count - count / 2);
}

FOR_FIXED_AXES double distance_to_box(const point *low, const point *high, const point *at,
                                      int axes)
{
    double sum = -0.0; /* unlike 0, it is added for free */
    for (int a = 0; a < axes; a++) {
        const double gap =
            at->along[a] - (low == high
                                ? low->along[a]
                                : lesser(greater(at->along[a], low->along[a]), high->along[a]));
        sum += gap * gap;
    }
    return sum;
}

typedef struct subtree {
    int node, first, count;
    double distance;
} subtree;

/* Depth first, with the nearer child first. */
FOR_FIXED_AXES keyed search_along(const centre_tree *self, const point *at, int excluded,
                                  keyed best, int axes)
{
    subtree pending[MOST_DEPTH];
    pending[0] = (subtree){1, 0, self->count, -1};
    for (int top = 1; top > 0;) {
        subtree next = pending[--top];
        while (next.distance < best.key && next.count > LEAF_SIZE) {
            subtree half[2];
            for (int side = 0; side < 2; side++) {
                const int node = 2 * next.node + side;
                half[side] =
                    (subtree){node, next.first + side * (next.count / 2), (next.count + side) / 2,
                              distance_to_box(&self->box[node][0], &self->box[node][1], at, axes)};
            }
            const bool is_second_nearer = half[1].distance < half[0].distance;
            pending[top++] = is_second_nearer ? half[0] : half[1];
            next = is_second_nearer ? half[1] : half[0];
        }
        const int end = next.distance < best.key ? next.first + next.count : 0;
        for (int i = next.first; i < end; i++) {
            const int centre = self->order[i].item;
            const double distance =
                distance_to_box(&self->centres[centre], &self->centres[centre], at, axes);
            if (distance < best.key && centre != excluded)
                best = (keyed){distance, centre};
        }
    }
    return best;
}

/* The nearest centre other than `excluded`, or `best` if none is nearer than that. */
static keyed search(const centre_tree *self, const point *at, int excluded, keyed best)
{
    return self->axes == 2 ? search_along(self, at, excluded, best, 2)
                           : search_along(self, at, excluded, best, 3);
}

void centre_tree_update(centre_tree *self)
{
    for (int c = 0; c < self->count; c++)
        self->order[c].item = c;
    build(self, 1, self->order, self->count);
    for (int c = 0; c < self->count; c++)
        self->safe_radius[c] = search(self, &self->centres[c], c, (keyed){INFINITY, c}).key / 4;
}

int centre_tree_search(const centre_tree *self, const point *at, keyed present)
{
    return search(self, at, present.item, present).item;
}
