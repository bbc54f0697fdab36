/* Both checks sweep a line along x, and keep the walls that it meets in a balanced tree. The first
 * is Shamos and Hoey's: before two walls cross, they are neighbours in that tree. */
#include "scenarios/outline.h"

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>
#include <glib.h>
#include <math.h>
#include <stdlib.h>

/* The sweep meets an end of a wall. */
typedef struct event {
    double x, y;
    unsigned wall;
    bool opens;
} event;

typedef struct sweep {
    GEOSContextHandle_t geos; /* for its exact test of orientation */
    const wall *walls;
    const unsigned *polygons;
    GSequence *open; /* of walls, from the bottom up */
    GSequenceIter **entry;
    bool simple;
} sweep;

static int compare(double a, double b)
{
    return (a > b) - (a < b);
}

static int compare_events(const void *first, const void *second)
{
    const event *a = first;
    const event *b = second;
    return a->x != b->x   ? compare(a->x, b->x)
           : a->y != b->y ? compare(a->y, b->y)
                          : a->opens - b->opens;
}

static bool runs_forward(const wall *w)
{
    return w->x0 < w->x1 || (w->x0 == w->x1 && w->y0 < w->y1);
}

static wall forward(const wall *w)
{
    return runs_forward(w) ? *w : (wall){w->x1, w->y1, w->x0, w->y0};
}

static int side_of(const sweep *self, wall line, double x, double y)
{
    return GEOSOrientationIndex_r(self->geos, line.x0, line.y0, line.x1, line.y1, x, y);
}

static int compare_heights(const void *first, const void *second, void *context)
{
    sweep *self = context;
    const wall a = forward(first);
    const wall b = forward(second);
    const int later = a.x0 != b.x0 ? compare(a.x0, b.x0) : compare(a.y0, b.y0);
    const int order = later > 0   ? side_of(self, b, a.x0, a.y0)
                      : later < 0 ? -side_of(self, a, b.x0, b.y0)
                                  : side_of(self, b, a.x1, a.y1);
    self->simple &= order != 0;
    return order;
}

/* The entry and the one below it must not meet, unless one follows the other in their ring. */
static void check_gap_below(sweep *self, GSequenceIter *entry)
{
    if (g_sequence_iter_is_begin(entry) || g_sequence_iter_is_end(entry))
        return;
    const wall a = *(const wall *)g_sequence_get(entry);
    const wall b = *(const wall *)g_sequence_get(g_sequence_iter_prev(entry));
    self->simple &= (a.x0 == b.x1 && a.y0 == b.y1) || (a.x1 == b.x0 && a.y1 == b.y0) ||
                    side_of(self, a, b.x0, b.y0) * side_of(self, a, b.x1, b.y1) > 0 ||
                    side_of(self, b, a.x0, a.y0) * side_of(self, b, a.x1, a.y1) > 0;
}

/* Ground lies above a wall that runs forward, up to one of the same polygon that runs back. */
static void check_nesting(sweep *self, GSequenceIter *entry)
{
    const wall *upper = g_sequence_get(entry);
    const wall *lower =
        g_sequence_iter_is_begin(entry) ? NULL : g_sequence_get(g_sequence_iter_prev(entry));
    const bool on_ground = lower && runs_forward(lower);
    self->simple &=
        on_ground != runs_forward(upper) &&
        (!on_ground || self->polygons[lower - self->walls] == self->polygons[upper - self->walls]);
}

static void pass_vertex(sweep *self, const event pair[2])
{
    for (const event *end = pair; end < pair + 2; end++) {
        GSequenceIter **entry = &self->entry[end->wall];
        if (end->opens) {
            *entry = g_sequence_insert_sorted(self->open, (wall *)&self->walls[end->wall],
                                              compare_heights, self);
            check_gap_below(self, *entry);
        }
        GSequenceIter *above = g_sequence_iter_next(*entry);
        if (!end->opens)
            g_sequence_remove(*entry);
        check_gap_below(self, above);
    }
    for (const event *end = pair; end < pair + 2; end++)
        if (end->opens)
            check_nesting(self, self->entry[end->wall]);
}

bool outline_is_simple(const wall *walls, const unsigned *polygons, size_t count)
{
    if (count == 0)
        return true;
    g_autofree event *events = g_new(event, 2 * count);
    for (unsigned i = 0; i < count; i++) {
        const wall w = forward(&walls[i]);
        events[2 * (size_t)i] = (event){w.x0, w.y0, i, true};
        events[2 * (size_t)i + 1] = (event){w.x1, w.y1, i, false};
    }
    qsort(events, 2 * count, sizeof *events, compare_events);
    g_autofree GSequenceIter **entries = g_new(GSequenceIter *, count);
    g_autoptr(GSequence) open = g_sequence_new(NULL);
    sweep self = {GEOS_init_r(), walls, polygons, open, entries, true};
    for (const event *pair = events; self.simple && pair < events + 2 * count; pair += 2) {
        pass_vertex(&self, pair);
        self.simple &= pair == events || pair->x != pair[-1].x || pair->y != pair[-1].y;
    }
    GEOS_finish_r(self.geos);
    return self.simple;
}

/* At equal heights a box's bottom comes before a top, so that boxes which only touch count. */
static int compare_levels(const void *first, const void *second, G_GNUC_UNUSED void *context)
{
    const event *a = first;
    const event *b = second;
    return a->y != b->y ? compare(a->y, b->y) : b->opens - a->opens;
}

static size_t count_below(GSequence *levels, const event *level)
{
    return (size_t)g_sequence_iter_get_position(
        g_sequence_search(levels, (event *)level, compare_levels, NULL));
}

bool outline_overlaps_exceed(const wall *walls, size_t count, size_t limit)
{
    if (count * count / 2 <= limit)
        return false;
    g_autofree event *events = g_new(event, 2 * count);
    g_autofree event *levels = g_new(event, 2 * count);
    for (unsigned i = 0; i < count; i++) {
        const wall w = walls[i];
        /* The y of these events only puts openings first. */
        events[2 * (size_t)i] = (event){fmin(w.x0, w.x1), 0, i, true};
        events[2 * (size_t)i + 1] = (event){fmax(w.x0, w.x1), 1, i, false};
        levels[i] = (event){.y = fmin(w.y0, w.y1), .opens = true};
        levels[count + i] = (event){.y = fmax(w.y0, w.y1)};
    }
    qsort(events, 2 * count, sizeof *events, compare_events);
    g_autofree GSequenceIter **entries = g_new(GSequenceIter *, 2 * count);
    g_autoptr(GSequence) bottoms = g_sequence_new(NULL);
    g_autoptr(GSequence) tops = g_sequence_new(NULL);
    size_t pairs = 0;
    for (const event *at = events; pairs <= limit && at < events + 2 * count; at++) {
        const size_t bottom = at->wall;
        const size_t top = count + at->wall;
        if (at->opens) {
            pairs += count_below(bottoms, &levels[top]) - count_below(tops, &levels[bottom]);
            entries[bottom] =
                g_sequence_insert_sorted(bottoms, &levels[bottom], compare_levels, NULL);
            entries[top] = g_sequence_insert_sorted(tops, &levels[top], compare_levels, NULL);
        } else {
            g_sequence_remove(entries[bottom]);
            g_sequence_remove(entries[top]);
        }
    }
    return pairs > limit;
}
