#include "scenarios/crowd/motion/steering.h"

#include <stdlib.h>
#include <string.h>

#include "partitioners/core/simd.h"
#include "scenarios/crowd/motion/itinerary.h"

enum {
    CHUNK = 256,
    MOOD_TICKS = 50,  /* how long an agent stays pushy, or patient */
    PUSHY_ODDS = 16,  /* one agent in so many is pushy, which breaks up any jam in the end */
    REVIEW_ODDS = 16, /* how rarely a hemmed-in agent checks its route without having moved */
    NEAR_AIM = 4 * METRE,
    GOAL_TOLERANCE = METRE / 20
};

static const float WALKING = (float)(1.25 * METRE * CROWD_TICK_S);
static const float ROOMY = 0.1F;  /* the share of a crush that an agent does not notice */
static const float NOISE = 0.2F;  /* random steps in contact, as a share of walking speed */
static const float SWERVE = 0.5F; /* the tangent of the widest turn away from a wall */
static const float STANDING_GROUND = 0.7F; /* the force that an agent at rest ignores */

typedef struct step_context {
    int ticks;
    uint32_t noise_salt, mood_salt;
} step_context;

/* Chris Wellons's lowbias32, which unlike random_pair vectorises. */
static inline uint32_t hash(uint64_t id, uint32_t salt)
{
    uint32_t bits = (uint32_t)id ^ salt;
    bits = (bits ^ bits >> 16) * 0x7feb352dU;
    bits = (bits ^ bits >> 15) * 0x846ca68bU;
    return bits ^ bits >> 16;
}

static inline float signed_share(uint32_t bits)
{
    return ((float)(int32_t)(bits & 1023) - 511.5F) * (1.0F / 512);
}

/* Rounds at random, which keeps speed and heading true on average. The offset makes the cast round
 * down without a call to floorf, and is above any speed. */
static inline int32_t round_fairly(float value, uint32_t bits)
{
    return (int32_t)(value + (0.49F * signed_share(bits) + 4096.5F)) - 4096;
}

static inline float length_of(float x, float y)
{
    return sqrtf(x * x + y * y + 1e-6F);
}

/* Agents ease off in a crush instead of passing pressure on, so a queue's density has a bound. */
static inline point velocity_of(uint64_t id, float speed, point to_aim, force net, step_context now)
{
    const float distance = length_of((float)to_aim.x, (float)to_aim.y);
    const float ahead_x = (float)to_aim.x / distance;
    const float ahead_y = (float)to_aim.y / distance;

    /* A pushy agent heeds the others less, and not at all for the last metre to a door. */
    const bool pushy = (hash(id, now.mood_salt) % PUSHY_ODDS == 0) & (speed > 0);
    const float heed = pushy ? (distance < METRE ? 0 : 0.5F) : 1;
    const float force_x = heed * (float)net.x * (1.0F / FORCE_ONE);
    const float force_y = heed * (float)net.y * (1.0F / FORCE_ONE);
    const float crush = pushy ? 0 : (float)net.contact * (1.0F / CRUSH) - ROOMY;
    const float ease = 1 - CLAMP(crush, 0.0F, 1.0F);

    const float drive = MIN(speed, distance / (float)now.ticks) * ease;
    const float against = CLAMP(-(force_x * ahead_x + force_y * ahead_y), 0.0F, 1.0F);
    const float to_left = force_y * ahead_x > force_x * ahead_y ? against : -against;

    const float give = MAX(1 - STANDING_GROUND * ease / length_of(force_x, force_y), 0.0F);
    const float yield = speed > 0 ? MIN(speed, WALKING) : WALKING * give;
    const float jostle = NOISE * (speed > 0 ? (1 - ease) * yield : crush > 2 ? WALKING : 0);
    const uint32_t noise = hash(id, now.noise_salt);

    const float x =
        drive * (ahead_x - to_left * ahead_y) + yield * force_x + jostle * signed_share(noise);
    const float y = drive * (ahead_y + to_left * ahead_x) + yield * force_y +
                    jostle * signed_share(noise >> 10);
    const float brake = MIN((speed > 0 ? speed : WALKING) / length_of(x, y), 1.0F);
    return (point){round_fairly(brake * x, noise >> 10), round_fairly(brake * y, noise)};
}

static inline box box_at(const agents *own, size_t i)
{
    return (box){own->x0[i], own->y0[i], own->x1[i], own->y1[i]};
}

static inline bool stays_in_box(const agents *own, size_t i, point velocity, int ticks)
{
    return box_holds(box_at(own, i),
                     (point){own->x[i] + ticks * velocity.x, own->y[i] + ticks * velocity.y});
}

static inline point wanted_velocity(const agents *own, size_t i, force net, step_context now)
{
    const point to_aim = {own->aim_x[i] - own->x[i], own->aim_y[i] - own->y[i]};
    return velocity_of(own->id[i], own->speed[i], to_aim, net, now);
}

static inline bool review_is_due(uint64_t id, step_context now)
{
    return (hash(id, now.noise_salt) >> 20) % REVIEW_ODDS == 0;
}

/* Swerves at random from a wall in the way. An agent that grazes a corner would otherwise glance
 * off it, turn back and do the very same again. */
static point get_past_walls(const walls *outline, const agent *self, point wanted, step_context now)
{
    const point here = {self->x, self->y};
    if (walls_allow(outline, here, wanted, now.ticks))
        return wanted;
    const double turn = SWERVE * signed_share(hash(self->id, now.noise_salt));
    const double shrink = 1 / (1 + fabs(turn));
    const point swerved =
        point_near(shrink * (wanted.x - turn * wanted.y), shrink * (wanted.y + turn * wanted.x));
    return walls_slide(outline, here, swerved, now.ticks);
}

/* The slow way, for an agent that would leave its box. False if it has reached an exit. */
static bool steer_and_replan(agents *own, size_t i, force net, const crowd_spec *spec,
                             step_context now)
{
    const walls *outline = spec->graph->walls;
    point velocity = {own->vx[i], own->vy[i]};
    if (!review_is_due(own->id[i], now) &&
        box_holds(box_at(own, i), (point){own->x[i], own->y[i]})) {
        /* Often it only brushes a wall, and has nothing to rethink. */
        velocity = walls_slide(outline, (point){own->x[i], own->y[i]}, velocity, now.ticks);
        own->vx[i] = velocity.x;
        own->vy[i] = velocity.y;
        if (stays_in_box(own, i, velocity, now.ticks) && abs(velocity.x) + abs(velocity.y) > 2)
            return true;
    }
    agent self = agents_get(own, i);
    /* In a crowd, not everyone can stand on the same goal. */
    const double pressure =
        vector_length((vector){net.x, net.y}) / FORCE_ONE + fabs((double)net.contact) / CRUSH;
    const double tolerance = GOAL_TOLERANCE + METRE * MIN(pressure, CROWD_RANGE_M);
    const progress made = itinerary_update(spec, &self, tolerance);
    agents_set(own, i, &self);
    velocity = made == PROGRESS_WALKS ? wanted_velocity(own, i, net, now) : (point){0, 0};
    if (!stays_in_box(own, i, velocity, now.ticks) && made == PROGRESS_WALKS)
        velocity = get_past_walls(outline, &self, velocity, now);
    own->vx[i] = velocity.x;
    own->vy[i] = velocity.y;
    return made != PROGRESS_LEFT;
}

/* Steers as if in the open, and marks the agents for whom that will not do. */
VECTORISED static void steer_freely(agents own, const forces *all, size_t first, size_t count,
                                    step_context now, uint8_t *needs_replan)
{
    int32_t force_x[CHUNK], force_y[CHUNK], contact[CHUNK], marks[CHUNK];
    /* The main loop reads more arrays than the processor fetches ahead by itself. */
    for (size_t i = first; i < first + count; i += CACHE_LINE / sizeof(int32_t)) {
        __builtin_prefetch(own.x0 + i);
        __builtin_prefetch(own.y0 + i);
        __builtin_prefetch(own.x1 + i);
        __builtin_prefetch(own.y1 + i);
    }
    for (size_t k = 0; k < count; k++) {
        __builtin_prefetch(&all->net[all->slot[MIN(first + k + CHUNK, own.count - 1)]]);
        const force net = forces_on(all, first + k);
        force_x[k] = net.x;
        force_y[k] = net.y;
        contact[k] = net.contact;
    }
#pragma GCC ivdep
    for (size_t k = 0; k < count; k++) {
        const size_t i = first + k;
        const point velocity =
            wanted_velocity(&own, i, (force){force_x[k], force_y[k], contact[k]}, now);
        own.vx[i] = velocity.x;
        own.vy[i] = velocity.y;
        const bool near_aim = box_holds(box_round((point){own.aim_x[i], own.aim_y[i]}, NEAR_AIM),
                                        (point){own.x[i], own.y[i]});
        const bool hemmed_in = near_aim & (contact[k] > CRUSH / 8) & review_is_due(own.id[i], now);
        marks[k] = hemmed_in | !stays_in_box(&own, i, velocity, now.ticks);
    }
    for (size_t k = 0; k < count; k++)
        needs_replan[k] = (uint8_t)marks[k];
}

static uint32_t salt_for(const crowd_spec *spec, uint64_t subject, int64_t turn)
{
    return (uint32_t)(random_pair(spec->seed, STREAM_NOISE, subject, (uint64_t)turn).first *
                      0x1p32);
}

void steer_agents(agents *own, const forces *net, const crowd_spec *spec, int64_t tick, int ticks,
                  int threads)
{
    const step_context now = {ticks, salt_for(spec, 0, tick), salt_for(spec, 1, tick / MOOD_TICKS)};
    g_autoptr(GArray) gone = g_array_new(FALSE, FALSE, sizeof(size_t));
#pragma omp parallel for num_threads(threads) schedule(static, 4)
    for (size_t first = 0; first < own->count; first += CHUNK) {
        const size_t count = MIN(CHUNK, own->count - first);
        uint8_t marks[CHUNK];
        steer_freely(*own, net, first, count, now, marks);
        for (uint8_t *at = marks; (at = memchr(at, 1, count - (size_t)(at - marks))); at++) {
            const size_t index = first + (size_t)(at - marks);
            if (!steer_and_replan(own, index, forces_on(net, index), spec, now)) {
#pragma omp critical
                g_array_append_val(gone, index);
            }
        }
    }
    g_array_sort(gone, compare_leading_u64);
    agents_remove(own, (const size_t *)gone->data, gone->len);
}
