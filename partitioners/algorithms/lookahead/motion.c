#include "partitioners/algorithms/lookahead/motion.h"

#include <math.h>
#include <stdlib.h>

/* Each class is twice as fast as the one before. */
static int classify(float vx, float vy)
{
    const int exponent = ilogbf(1 + 1e10F * (vx * vx + vy * vy)) / 2;
    return exponent < SPEED_CLASSES ? exponent : SPEED_CLASSES - 1;
}

static float shortest_way(float difference, bool periodic, int cells)
{
    return periodic ? difference - (float)cells * rintf(difference / (float)cells) : difference;
}

static void follow(motion *self, track *now, const track *before, const crowdcut_sectors *grid,
                   float elapsed)
{
    now->vx = shortest_way(now->x - before->x, grid->periodic_x, grid->columns) / elapsed;
    now->vy = shortest_way(now->y - before->y, grid->periodic_y, grid->rows) / elapsed;
    now->speed_class = classify(now->vx, now->vy);
    now->route = before->route;
    now->is_new = false;
    /* The bounds keep one jump from outweighing many walkers. */
    const float had = before->vx * before->vx + before->vy * before->vy;
    const float kept = now->vx * before->vx + now->vy * before->vy;
    self->had[before->speed_class] += had;
    self->kept[before->speed_class] += kept < -had ? -had : kept > 2 * had ? 2 * had : kept;
}

/* If a share of the velocity is lost in each interval, the way left to go is bounded. */
static void earn_trust(motion *self, const timetable *times, double elapsed)
{
    for (int c = 0; c < SPEED_CLASSES; c++) {
        const double trust = self->kept[c] > 0 ? fmin(1, self->kept[c] / self->had[c]) : 0;
        const double fading = trust > 0 ? 0.7F * (1 - trust) / elapsed : 0;
        for (int m = 0; m < MOMENTS; m++)
            self->reach[c][m] = (float)(trust * times->ahead[m] / (1 + fading * times->ahead[m]));
        self->kept[c] *= 0.7F;
        self->had[c] *= 0.7F;
    }
}

bool motion_observe(motion *self, const crowdcut_call *call, const timetable *times)
{
    const crowdcut_items *items = &call->items;
    const crowdcut_sectors *grid = call->setup->sectors;
    const __typeof__(self->tracks) older = self->tracks;
    self->tracks = self->older;
    self->older = older;
    if (!VECTOR_RESIZE(self->tracks, (size_t)items->count))
        return false;
    const double elapsed = call->tick - self->tick;
    size_t before = 0;
    for (int i = 0; i < items->count; i++) {
        track *now = &self->tracks.at[i];
        *now = (track){.id = items->id[i],
                       .x = (float)((items->x[i] - grid->x0) / grid->width),
                       .y = (float)((items->y[i] - grid->y0) / grid->height),
                       .is_new = true};
        while (before < older.count && older.at[before].id < now->id)
            before++;
        if (before < older.count && older.at[before].id == now->id && elapsed > 0)
            follow(self, now, &older.at[before], grid, (float)elapsed);
    }
    earn_trust(self, times, elapsed);
    self->tick = call->tick;
    return true;
}

void motion_release(motion *self)
{
    free(self->tracks.at);
    free(self->older.at);
}
