/* Each side is held against the sides near it. Drawn borders seldom coincide exactly, so a gap or
 * an overlap of a thousandth of the smaller polygon's width counts as none. Two polygons overlap if
 * their sides cross, or if a spot just inside a side of one lies in the other. */
#include "scenarios/sectors/borders.h"

#include <math.h>

#include "partitioners/core/status.h"
#include "partitioners/geometry/shapes.h"

static const double SLACK = 1e-3;

typedef struct survey {
    sector_map *map;
    scale scale;
    shapes sectors;
    shapes floor;  /* without nodes for open ground */
    GArray *cuts;  /* of double: where walls meet a shared stretch */
    double *slack; /* by sector */

    /* The side in hand, and what it is found to cross. */
    int own, crossed;
    segment side;
    double length, along[2], crossing;
} survey;

/* How far a segment's two ends lie along the side in hand, and to its left. */
static void measure(const survey *self, const segment *other, double along[2], double left[2])
{
    const double x[] = {other->x0 - self->side.x0, other->x1 - self->side.x0};
    const double y[] = {other->y0 - self->side.y0, other->y1 - self->side.y0};
    for (int end = 0; end < 2; end++) {
        along[end] = x[end] * self->along[0] + y[end] * self->along[1];
        left[end] = y[end] * self->along[0] - x[end] * self->along[1];
    }
}

static void spot_at(const survey *self, double along, double left, double spot[2])
{
    spot[0] = self->side.x0 + along * self->along[0] - left * self->along[1];
    spot[1] = self->side.y0 + along * self->along[1] + left * self->along[0];
}

static void note_wall(void *context, G_GNUC_UNUSED int sector, const segment *found)
{
    survey *self = context;
    double along[2];
    double left[2];
    measure(self, found, along, left);
    const double share = left[0] == left[1] ? 0 : CLAMP(left[0] / (left[0] - left[1]), 0, 1);
    g_array_append_vals(self->cuts, &(double){along[0] + share * (along[1] - along[0])}, 1);
}

static int compare_reals(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static bool can_walk_across(survey *self, double from, double to, double slack)
{
    if (!self->floor.nodes)
        return true;
    const rectangle near = segment_bounds(&self->side, slack);
    g_array_append_vals(g_array_set_size(self->cuts, 0), &to, 1);
    shapes_visit(&self->floor, &near, note_wall, self);
    g_array_sort(self->cuts, compare_reals);
    const double hair = slack / 1000;
    for (guint i = 0; i < self->cuts->len; i++) {
        const double cut = MIN(g_array_index(self->cuts, double, i), to);
        double spots[2][2];
        spot_at(self, (from + cut) / 2, hair, spots[0]);
        spot_at(self, (from + cut) / 2, -hair, spots[1]);
        if (cut > from + hair && shapes_hold(&self->floor, 0, spots[0][0], spots[0][1]) &&
            shapes_hold(&self->floor, 0, spots[1][0], spots[1][1]))
            return true;
        from = MAX(from, cut);
    }
    return false;
}

static void meet_side(void *context, int sector, const segment *other)
{
    survey *self = context;
    if (sector < self->own)
        return;
    const double slack = MIN(self->slack[sector], self->slack[self->own]);
    double along[2];
    double left[2];
    measure(self, other, along, left);
    if (MIN(left[0], left[1]) < -slack && MAX(left[0], left[1]) > slack) {
        const double at = along[0] + left[0] / (left[0] - left[1]) * (along[1] - along[0]);
        const double sine = fabs(left[0] - left[1]) / hypot(left[0] - left[1], along[0] - along[1]);
        if (MIN(at, self->length - at) * sine > slack) {
            self->crossed = sector;
            self->crossing = at;
        }
    }
    const double from = MAX(0, MIN(along[0], along[1]));
    const double to = MIN(self->length, MAX(along[0], along[1]));
    if (sector == self->own || to - from <= 2 * slack)
        return;
    const double slope = (left[1] - left[0]) / (along[1] - along[0]);
    if (fabs(left[0] + slope * (from - along[0])) <= slack &&
        fabs(left[0] + slope * (to - along[0])) <= slack && can_walk_across(self, from, to, slack))
        sector_map_link(self->map, self->own, sector);
}

/* Gives the sector that the own one overlaps at this side, or CROWDCUT_NONE. */
static int survey_side(survey *self, segment side, double spot[2])
{
    self->side = side;
    self->length = hypot(side.x1 - side.x0, side.y1 - side.y0);
    if (self->length == 0)
        return CROWDCUT_NONE;
    self->along[0] = (side.x1 - side.x0) / self->length;
    self->along[1] = (side.y1 - side.y0) / self->length;
    const double slack = self->slack[self->own];
    const rectangle near = segment_bounds(&side, slack);
    shapes_visit(&self->sectors, &near, meet_side, self);
    spot_at(self, self->crossing, 0, spot);
    for (int sign = -1; sign <= 1 && self->crossed == CROWDCUT_NONE; sign += 2) {
        spot_at(self, self->length / 2, sign * 2 * slack, spot);
        if (shapes_hold(&self->sectors, self->own, spot[0], spot[1]))
            self->crossed = shapes_holder(&self->sectors, spot[0], spot[1], self->own);
    }
    return self->crossed;
}

static crowdcut_status survey_all(survey *self, double fault[2], crowdcut_error *err)
{
    const crowdcut_graph *graph = &self->map->graph;
    for (int s = 0; s < graph->count; s++) {
        const rectangle box = shapes_bounds(&self->sectors, s);
        self->slack[s] = SLACK * MIN(box.high[0] - box.low[0], box.high[1] - box.low[1]);
    }
    for (int s = 0; s < graph->count; s++)
        for (int i = self->sectors.first_segment[s]; i < self->sectors.first_segment[s + 1]; i++) {
            self->own = s;
            double spot[2];
            const int other = survey_side(self, self->sectors.segments[i], spot);
            if (other == CROWDCUT_NONE)
                continue;
            for (int a = 0; a < 2; a++)
                fault[a] = self->scale.origin[a] + spot[a] / self->scale.per_unit;
            if (other == s)
                return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                     "the outline of '%.60s' crosses itself; put its corners in "
                                     "order",
                                     graph->name[s]);
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "'%.60s' and '%.60s' overlap; cut one out of the other, or remove "
                                 "one, so that each place has one sector",
                                 graph->name[s], graph->name[other]);
        }
    return sector_map_seal(self->map, err);
}

crowdcut_status borders_link(sector_map *map, const ground *walkable, double fault[2],
                             crowdcut_error *err)
{
    TRY(sector_map_seal(map, err));
    SCOPED_ARENA(memory);
    g_autoptr(GArray) cuts = g_array_new(FALSE, FALSE, sizeof(double));
    /* So fine that rounding to whole coordinates changes nothing. */
    survey self = {map,
                   {.origin = {map->graph.x[0], map->graph.y[0]}, .per_unit = 1e9},
                   .cuts = cuts,
                   .slack = ARENA_NEW(&memory, double, map->graph.count),
                   .crossed = CROWDCUT_NONE};
    g_autoptr(sector_map) floor = sector_map_new(true);
    if (walkable) {
        sector_map_add(floor, "");
        sector_map_add_outline(floor, walkable);
        TRY(sector_map_seal(floor, err));
    }
    if (!shapes_build(&self.sectors, &map->graph, self.scale, &memory) ||
        (walkable && !shapes_build(&self.floor, &floor->graph, self.scale, &memory)))
        return fail_memory(err);
    return survey_all(&self, fault, err);
}
