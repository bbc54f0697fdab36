#include "partitioners/algorithms/lookahead/forecast/motion.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "partitioners/algorithms/lookahead/constants.h"
#include "partitioners/core/simd.h"

static inline track locate(const crowdcut_call *call, int item)
{
    const crowdcut_sectors *grid = call->setup->sectors;
    track made = {.id = call->items.id[item]};
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
        if (a < sector_axes(grid))
            made.at[a] = (float)((call->items.position[a][item] - grid->corner[a]) / grid->size[a]);
    return made;
}

static inline float shortest_way(float difference, bool periodic, int cells)
{
    return periodic ? difference - (float)cells * rintf(difference / (float)cells) : difference;
}

static inline void find_velocity(track *now, const track *before, const crowdcut_sectors *grid,
                                 float elapsed)
{
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
        if (a < sector_axes(grid))
            now->velocity[a] =
                shortest_way(now->at[a] - before->at[a], grid->periodic[a], grid->cells[a]) /
                elapsed;
}

/* The binary logarithm of a value of at least 1, rounded down. */
static inline int doublings(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (int)(bits >> 23) - 127;
}

static inline void follow(motion *self, track *now, const track *before)
{
    const float square = track_dot(now, now);
    const int speed = doublings(1 + 1e10F * square) / 2;
    now->speed_class = speed < SPEED_CLASSES ? speed : SPEED_CLASSES - 1;
    self->classes[now->speed_class].agents++;
    self->classes[now->speed_class].squares += square;

    /* The bounds keep one jump from outweighing many walkers. */
    const float had = track_dot(before, before);
    const float kept = track_dot(now, before);
    self->classes[before->speed_class].had += had;
    self->classes[before->speed_class].kept += kept < -had ? -had : kept < 2 * had ? kept : 2 * had;
}

/* If a share of the velocity is lost in each interval, the way left to go is bounded. */
static void earn_trust(speed_class *self, const horizon *times, double foresight, double elapsed)
{
    const double trust = self->kept > 0 ? fmin(1, self->kept / self->had) : 0;
    const double fading = trust > 0 ? TRUST_FADING * (1 - trust) / elapsed : 0;
    for (int m = 0; m < STAGES; m++)
        self->reach[m] =
            (float)(foresight * trust * times->ahead[m] / (1 + fading * times->ahead[m]));
}

/* Whatever part of its time an agent does not keep its course, it spends on a random walk. */
static double share_on_course(const motion *self, const horizon *times, int stage, double territory,
                              double elapsed)
{
    double strays = 0;
    for (const speed_class *each = self->classes; each < self->classes + SPEED_CLASSES; each++) {
        if (each->agents == 0)
            continue;
        const double reach = each->reach[stage];
        const double spread = 4 * each->squares / each->agents * (times->ahead[stage] - reach) *
                              fmax(reach, elapsed / 2);
        strays += each->agents * spread / (spread + territory);
    }
    return 1 - strays / (double)self->tracks.count;
}

static void look_ahead(motion *self, double territory, double foresight, double elapsed,
                       horizon *times)
{
    for (int c = 0; c < SPEED_CLASSES; c++)
        earn_trust(&self->classes[c], times, foresight, elapsed);
    float before = 1;
    for (int m = 1; m < STAGES; m++) {
        const float share = (float)share_on_course(self, times, m, territory, elapsed);
        times->ticks[m] *= share;
        times->discount[m] *= (before + share) / 2;
        before = share;
    }
}

VECTORISED bool motion_observe(motion *self, const crowdcut_call *call, const int *owner,
                               double territory, double foresight, horizon *times)
{
    const __typeof__(self->tracks) older = self->tracks;
    self->tracks = self->older;
    self->older = older;
    if (!VECTOR_RESIZE(self->tracks, (size_t)call->items.count))
        return false;
    for (speed_class *each = self->classes; each < self->classes + SPEED_CLASSES; each++)
        *each = (speed_class){.kept = TRUST_MEMORY * each->kept, .had = TRUST_MEMORY * each->had};
    const double elapsed = fmax(1e-6, call->tick - self->tick);
    size_t before = 0;
    size_t stayed = 0;
    for (int i = 0; i < call->items.count; i++) {
        track *now = &self->tracks.at[i];
        *now = locate(call, i);
        while (before < older.count && older.at[before].id < now->id)
            before++;
        if (before == older.count || older.at[before].id != now->id) {
            now->path = schedule_staying(owner[i]);
            continue;
        }
        now->path = schedule_continued(older.at[before].path, owner[i]);
        find_velocity(now, &older.at[before], call->setup->sectors, (float)elapsed);
        follow(self, now, &older.at[before]);
        stayed++;
    }
    self->has_exits |= stayed < older.count;
    look_ahead(self, territory, foresight, elapsed, times);
    self->tick = call->tick;
    return true;
}

VECTORISED bool motion_is_rigid(const motion *self, const crowdcut_call *call, const int *owner,
                                arena *memory)
{
    const int count = call->items.count;
    if ((size_t)count != self->tracks.count)
        return false;
    struct way {
        point sum;
        double agents;
    } *ways = ARENA_NEW(memory, struct way, call->setup->ranks);
    if (!ways)
        return false;
    double scatter = 0;
    for (int i = 0; i < count; i++) {
        track now = locate(call, i);
        if (now.id != self->tracks.at[i].id)
            return false;
        find_velocity(&now, &self->tracks.at[i], call->setup->sectors, 1);
        const point way = {{now.velocity[0], now.velocity[1], now.velocity[2]}};
        for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
            ways[owner[i]].sum.along[a] += way.along[a];
        ways[owner[i]].agents++;
        scatter += squared_distance(way, (point){0});
    }
    for (int r = 0; r < call->setup->ranks; r++)
        scatter -= squared_distance(ways[r].sum, (point){0}) / fmax(1, ways[r].agents);
    return scatter < RIGID * RIGID * (double)count;
}

void motion_release(motion *self)
{
    free(self->tracks.at);
    free(self->older.at);
}
