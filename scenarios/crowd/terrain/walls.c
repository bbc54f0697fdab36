#include "scenarios/crowd/terrain/walls.h"

#include <stdlib.h>

enum { LEAST_GAP = WALL_GAP / 2 }; /* what rounding a velocity may leave of the gap */

/* Nodes lie in preorder, so a search needs no stack. A leaf's `after` is the very next node. */
typedef struct node {
    box bounds;
    segment wall;
    size_t after;
} node;

struct walls {
    node *nodes;
    size_t count;
};

static int compare_middles(const void *first, const void *second, void *by_x)
{
    const segment *s = first;
    const segment *t = second;
    return *(bool *)by_x ? s->a.x + s->b.x - t->a.x - t->b.x : s->a.y + s->b.y - t->a.y - t->b.y;
}

static void add_subtree(walls *self, segment *sides, size_t count)
{
    node *root = &self->nodes[self->count++];
    *root = (node){box_of(sides[0]), sides[0], 0};
    for (size_t i = 1; i < count; i++)
        root->bounds = box_union(root->bounds, box_of(sides[i]));
    if (count > 1) {
        bool by_x = root->bounds.x1 - root->bounds.x0 > root->bounds.y1 - root->bounds.y0;
        g_qsort_with_data(sides, (gint)count, sizeof *sides, compare_middles, &by_x);
        add_subtree(self, sides, count / 2);
        add_subtree(self, sides + count / 2, count - count / 2);
    }
    root->after = self->count;
}

walls *walls_create(const region *floor)
{
    walls *self = g_new0(walls, 1);
    self->nodes = g_new(node, 2 * floor->edge_count);
    g_autofree segment *sides = g_memdup2(floor->edges, floor->edge_count * sizeof(segment));
    add_subtree(self, sides, floor->edge_count);
    return self;
}

void walls_destroy(walls *self)
{
    if (self)
        g_free(self->nodes);
    g_free(self);
}

/* The next wall whose bounds meet the box, or NULL. The cursor starts at 0. */
static inline const segment *next_wall(const walls *self, box near, size_t *cursor)
{
    while (*cursor < self->count) {
        const node *here = &self->nodes[*cursor];
        if (!boxes_meet(here->bounds, near))
            *cursor = here->after;
        else if (++*cursor == here->after)
            return &here->wall;
    }
    return NULL;
}

/* A wall that touches any of the lines, which all stay within `spread` of the first. */
static inline const segment *first_touched(const walls *self, const segment *lines, int count,
                                           int32_t spread)
{
    const segment line = lines[0];
    const box span = box_of(line);
    const bool rising = (line.a.x < line.b.x) == (line.a.y < line.b.y);
    for (size_t i = 0; i < self->count;) {
        const node *here = &self->nodes[i];
        const box b = box_widen(here->bounds, spread);
        if (!boxes_meet(b, span) || !straddles(line, (point){b.x0, rising ? b.y1 : b.y0},
                                               (point){b.x1, rising ? b.y0 : b.y1}))
            i = here->after;
        else if (++i == here->after)
            for (int l = 0; l < count; l++)
                if (segments_touch(lines[l], here->wall))
                    return &here->wall;
    }
    return NULL;
}

const segment *walls_blocking(const walls *self, segment line)
{
    return first_touched(self, &line, 1, 0);
}

const segment *walls_in_clearance(const walls *self, segment line)
{
    const vector way = vector_between(line.a, line.b);
    const double share = WALL_GAP / (vector_length(way) + 1);
    const point aside = point_near(-share * way.y, share * way.x);
    const segment fan[] = {line,
                           {line.a, {line.b.x + aside.x, line.b.y + aside.y}},
                           {line.a, {line.b.x - aside.x, line.b.y - aside.y}}};
    return first_touched(self, fan, G_N_ELEMENTS(fan), WALL_GAP);
}

bool walls_within(const walls *self, point p, int32_t reach)
{
    size_t cursor = 0;
    for (const segment *side; (side = next_wall(self, box_round(p, reach), &cursor));)
        if (vector_length(way_to_segment(p, *side)) < reach)
            return true;
    return false;
}

/* Keeps the part of the segment on the side of p that `inward` points to. False if there is none.
 */
static bool clip(segment *s, point p, vector inward)
{
    const double a = dot(vector_between(p, s->a), inward);
    const double b = dot(vector_between(p, s->b), inward);
    if ((a < 0) != (b < 0))
        *(a < 0 ? &s->a : &s->b) = point_along(s->a, vector_between(s->a, s->b), a / (a - b));
    return a >= 0 || b >= 0;
}

double walls_distance_ahead(const walls *self, point p, vector direction)
{
    const vector across = {-sqrt(3) * direction.y, sqrt(3) * direction.x};
    double nearest = FARTHEST_UNITS;
    for (int32_t reach = METRE / 2; reach < nearest;) {
        reach *= 2;
        size_t cursor = 0;
        for (const segment *side; (side = next_wall(self, box_round(p, reach), &cursor));) {
            segment part = *side;
            if (clip(&part, p, (vector){direction.x + across.x, direction.y + across.y}) &&
                clip(&part, p, (vector){direction.x - across.x, direction.y - across.y}))
                nearest = fmin(nearest, vector_length(way_to_segment(p, part)));
        }
    }
    return nearest;
}

/* Cuts on the side where the wall is farthest off, which leaves a long box along a straight wall.
 * A slanting wall beside p leaves only a square. */
static box cut_off(box room, point p, segment side)
{
    const box b = box_of(side);
    const int32_t gap = MAX(MAX(b.x0 - p.x, p.x - b.x1), MAX(b.y0 - p.y, p.y - b.y1));
    if (gap <= 0) {
        const double reach = vector_length(way_to_segment(p, side)) / G_SQRT2;
        return box_intersection(room, box_round(p, (int32_t)reach));
    }
    if (gap == b.x0 - p.x)
        room.x1 = b.x0;
    else if (gap == p.x - b.x1)
        room.x0 = b.x1;
    else if (gap == b.y0 - p.y)
        room.y1 = b.y0;
    else
        room.y0 = b.y1;
    return room;
}

box walls_free_box(const walls *self, point p, int32_t reach)
{
    box room = box_round(p, reach + LEAST_GAP);
    size_t cursor = 0;
    for (const segment *side; (side = next_wall(self, room, &cursor));)
        room = cut_off(room, p, *side);
    room = box_widen(room, -LEAST_GAP);
    return reach > LEAST_GAP && box_holds(room, p) ? room : NO_BOX;
}

bool walls_allow(const walls *self, point p, point velocity, int ticks)
{
    const segment move = {p, {p.x + ticks * velocity.x, p.y + ticks * velocity.y}};
    const box near = box_widen(box_of(move), LEAST_GAP);
    size_t cursor = 0;
    for (const segment *side; (side = next_wall(self, near, &cursor));)
        if (segments_touch(move, *side) || vector_length(way_to_segment(move.b, *side)) < LEAST_GAP)
            return false;
    return true;
}

point walls_slide(const walls *self, point p, point wanted, int ticks)
{
    /* A wall lies wholly beyond the line through its nearest point, square to the way there. */
    vector move = {wanted.x * ticks, wanted.y * ticks};
    const box near = box_round(p, (int32_t)vector_length(move) + WALL_GAP);
    size_t cursor = 0;
    for (const segment *side; (side = next_wall(self, near, &cursor));) {
        const vector way = way_to_segment(p, *side);
        const double gap = vector_length(way);
        const double excess = (move.x * way.x + move.y * way.y) / gap - (gap - WALL_GAP);
        if (excess > 0)
            move = (vector){move.x - excess * way.x / gap, move.y - excess * way.y / gap};
    }
    /* In a sharp corner, sliding along one wall leads into the other. */
    point velocity = point_near(move.x / ticks, move.y / ticks);
    while ((velocity.x || velocity.y) && !walls_allow(self, p, velocity, ticks))
        velocity = (point){velocity.x / 2, velocity.y / 2};
    return velocity;
}
