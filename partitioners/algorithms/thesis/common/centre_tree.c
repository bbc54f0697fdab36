#include "partitioners/algorithms/thesis/common/centre_tree.h"

#include <math.h>

enum { LEAF_SIZE = 8 };

typedef struct search {
    point at;
    int excluded;
    keyed best;
} search;

static double lesser(double a, double b)
{
    return a < b ? a : b;
}

static double greater(double a, double b)
{
    return a > b ? a : b;
}

centre_tree centre_tree_create(const point *centres, int count, arena *memory)
{
    return (centre_tree){
        .centres = centres,
        .count = count,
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

static double distance_to_box(const point box[2], point at)
{
    point nearest;
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
        nearest.along[a] = lesser(greater(at.along[a], box[0].along[a]), box[1].along[a]);
    return squared_distance(at, nearest);
}

static void visit(const centre_tree *self, int node, const keyed *members, int count, search *query)
{
    if (count <= LEAF_SIZE) {
        for (int i = 0; i < count; i++) {
            const int centre = members[i].item;
            const double distance = squared_distance(query->at, self->centres[centre]);
            if (distance < query->best.key && centre != query->excluded)
                query->best = (keyed){distance, centre};
        }
        return;
    }
    const double distance[] = {distance_to_box(self->box[2 * node], query->at),
                               distance_to_box(self->box[2 * node + 1], query->at)};
    for (int turn = 0, side = distance[1] < distance[0]; turn < 2; turn++, side = !side)
        if (distance[side] < query->best.key)
            visit(self, 2 * node + side, members + side * (count / 2), (count + side) / 2, query);
}

void centre_tree_update(centre_tree *self)
{
    for (int c = 0; c < self->count; c++)
        self->order[c].item = c;
    build(self, 1, self->order, self->count);
    for (int c = 0; c < self->count; c++) {
        search other = {self->centres[c], c, {INFINITY, c}};
        visit(self, 1, self->order, self->count, &other);
        self->safe_radius[c] = other.best.key / 4;
    }
}

int centre_tree_search(const centre_tree *self, point at, int present)
{
    search query = {at, present, {squared_distance(at, self->centres[present]), present}};
    visit(self, 1, self->order, self->count, &query);
    return query.best.item;
}
