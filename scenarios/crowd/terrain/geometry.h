/* Points in fixed point. They stay within FARTHEST_UNITS of 0, so products fit 64 bits. */
#pragma once

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

enum { METRE = 1000, FARTHEST_UNITS = 500000 * METRE };

typedef struct point {
    int32_t x, y;
} point;

typedef struct segment {
    point a, b;
} segment;

/* Includes its edges. */
typedef struct box {
    int32_t x0, y0, x1, y1;
} box;

#define NO_BOX ((box){1, 1, -1, -1})

typedef struct vector {
    double x, y;
} vector;

static inline point point_near(double x, double y)
{
    return (point){(int32_t)(x + copysign(0.5, x)), (int32_t)(y + copysign(0.5, y))};
}

static inline double vector_length(vector v)
{
    return sqrt(v.x * v.x + v.y * v.y);
}

static inline vector vector_between(point from, point to)
{
    return (vector){to.x - from.x, to.y - from.y};
}

static inline double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y;
}

static inline point point_along(point from, vector way, double share)
{
    return point_near(from.x + share * way.x, from.y + share * way.y);
}

static inline double distance_between(point from, point to)
{
    return vector_length(vector_between(from, to));
}

/* Positive if p lies to the left of the line through the segment, and 0 if on it. */
static inline int64_t side_of(segment line, point p)
{
    return (int64_t)(line.b.x - line.a.x) * (p.y - line.a.y) -
           (int64_t)(line.b.y - line.a.y) * (p.x - line.a.x);
}

/* The way from p to the nearest point of the segment. */
static inline vector way_to_segment(point p, segment s)
{
    const vector along = vector_between(s.a, s.b);
    const vector to_start = vector_between(p, s.a);
    const double squared = along.x * along.x + along.y * along.y;
    const double share = -(to_start.x * along.x + to_start.y * along.y) / MAX(squared, 1);
    const double within = CLAMP(share, 0, 1);
    return (vector){to_start.x + within * along.x, to_start.y + within * along.y};
}

static inline box box_of(segment s)
{
    return (box){MIN(s.a.x, s.b.x), MIN(s.a.y, s.b.y), MAX(s.a.x, s.b.x), MAX(s.a.y, s.b.y)};
}

static inline box box_round(point p, int32_t reach)
{
    return (box){p.x - reach, p.y - reach, p.x + reach, p.y + reach};
}

static inline box box_widen(box b, int32_t margin)
{
    return (box){b.x0 - margin, b.y0 - margin, b.x1 + margin, b.y1 + margin};
}

static inline box box_union(box a, box b)
{
    return (box){MIN(a.x0, b.x0), MIN(a.y0, b.y0), MAX(a.x1, b.x1), MAX(a.y1, b.y1)};
}

static inline box box_intersection(box a, box b)
{
    return (box){MAX(a.x0, b.x0), MAX(a.y0, b.y0), MIN(a.x1, b.x1), MIN(a.y1, b.y1)};
}

/* These two do not branch, so that loops over them vectorise. */
static inline bool boxes_meet(box a, box b)
{
    return (a.x0 <= b.x1) & (b.x0 <= a.x1) & (a.y0 <= b.y1) & (b.y0 <= a.y1);
}

static inline bool box_holds(box b, point p)
{
    return boxes_meet(b, box_round(p, 0));
}

static inline bool straddles(segment line, point p, point q)
{
    const int64_t first = side_of(line, p);
    const int64_t second = side_of(line, q);
    return !((first > 0 && second > 0) || (first < 0 && second < 0));
}

static inline bool segments_touch(segment s, segment t)
{
    return straddles(s, t.a, t.b) && straddles(t, s.a, s.b) && boxes_meet(box_of(s), box_of(t));
}
