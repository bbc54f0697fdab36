#include "tests/support/walk.h"

#include <criterion/criterion.h>
#include <math.h>

#include "tests/support/scratch.h"

const char *walk_file(const char *body)
{
    g_autofree char *text = g_strdup_printf("<scenario version='1'>\n%s</scenario>\n", body);
    return scratch_write("scenario.xml", text);
}

source *walk_open(const char *name, source_options options)
{
    source *scenario = NULL;
    crowdcut_error err;
    cr_assert_eq(source_open(name, &options, &scenario, &err), CROWDCUT_OK, "%s", err.message);
    return scenario;
}

const frame *walk_next(source *scenario)
{
    const frame *now = NULL;
    crowdcut_error err;
    if (source_next(scenario, &now, &err) != CROWDCUT_OK)
        cr_assert_fail("%s", err.message);
    return now;
}

const frame *walk_until(source *scenario, double time_s)
{
    const frame *now = NULL;
    while ((now = walk_next(scenario)) && now->time_s < time_s - 1e-6)
        continue;
    cr_assert_not_null(now, "the scenario ends before %g s", time_s);
    return now;
}

double walk_distance(const frame *now, size_t agent, double x, double y)
{
    const double dx = now->x[agent] / 1000.0 - x;
    const double dy = now->y[agent] / 1000.0 - y;
    return sqrt(dx * dx + dy * dy);
}

double walk_gap(const frame *now, size_t first, size_t second)
{
    return walk_distance(now, first, now->x[second] / 1000.0, now->y[second] / 1000.0);
}

/* Negative off the ground. */
static double wall_distance(const ground *area, double x, double y)
{
    size_t count = 0;
    const wall *walls = ground_walls(area, &count);
    double nearest = INFINITY;
    bool inside = false;
    for (const wall *w = walls; w < walls + count; w++) {
        const double dx = w->x1 - w->x0;
        const double dy = w->y1 - w->y0;
        const double along = ((x - w->x0) * dx + (y - w->y0) * dy) / (dx * dx + dy * dy);
        const double off_x = w->x0 + CLAMP(along, 0, 1) * dx - x;
        const double off_y = w->y0 + CLAMP(along, 0, 1) * dy - y;
        nearest = MIN(nearest, off_x * off_x + off_y * off_y);
        inside ^= (w->y0 <= y) != (w->y1 <= y) && x < w->x0 + (y - w->y0) / dy * dx;
    }
    return inside ? sqrt(nearest) : -sqrt(nearest);
}

typedef struct track {
    bool seen;
    double x, y;
    double room; /* at most the distance to the nearest wall */
} track;

/* Steps are shorter than twice the distance kept from walls, so none can skip through one. */
double walk_until_empty(source *scenario, double top_speed)
{
    static const double least_room = 0.18;
    const double longest_step = top_speed * scenario->info.frame_dt_s + 0.002;
    cr_assert_lt(longest_step, 2 * least_room);
    g_autofree track *tracks = g_new0(track, (size_t)scenario->info.peak_agents);
    for (const frame *now; (now = walk_next(scenario));) {
        if (now->count == 0)
            return now->time_s;
        for (size_t i = 0; i < now->count; i++) {
            track *t = &tracks[now->id[i]];
            const double step = t->seen ? walk_distance(now, i, t->x, t->y) : 0;
            *t = (track){true, now->x[i] / 1000.0, now->y[i] / 1000.0, t->room - step};
            if (t->room < least_room)
                t->room = wall_distance(scenario->info.ground, t->x, t->y);
            if (t->room < least_room || step > longest_step)
                cr_assert_fail("at %g s, agent %d steps %g m to %g %g, %g m from a wall",
                               now->time_s, (int)now->id[i], step, t->x, t->y, t->room);
        }
    }
    return INFINITY;
}
