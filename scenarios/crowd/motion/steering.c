/* A first-order model: an agent's velocity follows at once from where the others stand. It heads
 * for its aim at a speed that falls with the crowding ahead, gives way to their repulsion, and
 * steps aside from it, rather to the right. Bodies that overlap all the same are moved apart
 * (Thiel, §3.3 and §A.3). Rigid discs would wedge in a door as grain does, where people turn a
 * shoulder; so now and then a hemmed-in agent squeezes on and heeds nobody, while the others still
 * yield to it. */
#include "scenarios/crowd/motion/steering.h"

#include <stdlib.h>
#include <string.h>

#include "partitioners/core/simd.h"
#include "scenarios/crowd/motion/itinerary.h"

enum {
    CHUNK = 256,
    REVIEW_ODDS = 16, /* how rarely a hemmed-in agent checks its route without having moved */
    SQUEEZE_TICKS = 50,
    SQUEEZERS = 8,        /* in 1024: ends every deadlock, and causes most overlaps */
    SQUEEZERS_NEAR = 400, /* at a corner: they set the flow through a narrow door */
    NEAR_CORNER = 6 * METRE / 10
};

/* Fitted to the experiments in docs/scenarios.md. Crowding is contact in units of CRUSH. */
static const float JAM = 3.5F;        /* the crowding that stops an agent; sets a queue's density */
static const float SLOWING = 1.5F;    /* a third more takes a tenth off a door's flow */
static const float RESISTANCE = 0.5F; /* to a push from behind; at 0, doors pass a quarter more */
static const float YIELDING = 0.4F; /* a walker's response to the force; at 0.2, counterflow jams */
static const float SIDESTEP = 10;   /* for a force from ahead */
static const float ONCOMING = 1.15F;  /* a rise of contact between looks; less crowds one jamb */
static const float KEEP_RIGHT = 1.2F; /* for the oncoming, so that counterflow forms lanes */
static const float QUEUEING = 0.5F; /* how soon crowding ends sidesteps; at 1.5, counterflow jams */
static const float ROOMY = 0.1F;    /* the crowding below which nobody squeezes */

static const float WALKING = (float)(1.25 * METRE * CROWD_TICK_S);
static const float NOISE = 0.1F;  /* random steps in contact, as a share of walking speed */
static const float SWERVE = 0.5F; /* the tangent of the widest turn away from a wall */
static const float STANDING_GROUND = 0.7F; /* the force that an agent at rest ignores */

typedef struct step_context {
    int ticks;
    uint32_t noise_salt, squeeze_salt;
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

typedef struct vector2f {
    float x, y;
} vector2f;

/* Stops the approach to those that the agent overlaps, and moves it out by half the overlap. */
static inline vector2f resolve_collisions(vector2f v, point overlap, float share)
{
    const vector2f apart = {share * (float)overlap.x, share * (float)overlap.y};
    const float approach =
        MIN(v.x * apart.x + v.y * apart.y, 0.0F) / (apart.x * apart.x + apart.y * apart.y + 1e-3F);
    return (vector2f){v.x + (1 - approach) * apart.x, v.y + (1 - approach) * apart.y};
}

G_ALWAYS_INLINE static inline point velocity_of(uint64_t id, float speed, point to_aim, force net,
                                                int32_t before, step_context now)
{
    const float distance = length_of((float)to_aim.x, (float)to_aim.y);
    const vector2f ahead = {(float)to_aim.x / distance, (float)to_aim.y / distance};
    const vector2f f = {(float)net.x * (1.0F / FORCE_ONE), (float)net.y * (1.0F / FORCE_ONE)};
    const float crowding = fabsf((float)net.contact) * (1.0F / CRUSH);

    /* Factors of 0 or 1, in place of branches. */
    const float walks = (float)(speed > 0);
    const int32_t squeezers = SQUEEZERS + (SQUEEZERS_NEAR - SQUEEZERS) * (distance < NEAR_CORNER);
    const int32_t lot = (int32_t)(hash(id, now.squeeze_salt) % 1024);
    const float heed = 1 - walks * (float)((lot < squeezers) & (crowding > ROOMY));
    const float forward = heed * (f.x * ahead.x + f.y * ahead.y);
    const float leftward = heed * (f.y * ahead.x - f.x * ahead.y);

    const float in_the_way = heed * crowding;
    const float ease = MAX(1 - in_the_way * (1 / JAM), 0.0F) / (1 + SLOWING * in_the_way);
    const float drive = MIN(speed, distance / (float)now.ticks) * ease -
                        YIELDING * RESISTANCE * MIN(speed, WALKING) * MAX(forward, 0.0F);
    const float against =
        CLAMP(-SIDESTEP * YIELDING * forward, 0.0F, 1.0F) / (1 + QUEUEING * crowding * crowding);
    const float bias = KEEP_RIGHT * (float)((float)net.contact > ONCOMING * (float)before);
    const float to_left = YIELDING * leftward > bias * against ? against : -against;

    const float top = speed + (1 - walks) * WALKING;
    const float give = MAX(1 - STANDING_GROUND * ease / length_of(f.x, f.y), 0.0F);
    const float pace = MIN(top, WALKING);
    const float yield = pace * (walks * YIELDING * heed + (1 - walks) * give);
    const float jostle = NOISE * pace * (1 - ease) * MAX(walks, (float)(crowding > 2));
    const uint32_t noise = hash(id, now.noise_salt);

    const vector2f wanted = {
        drive * (ahead.x - to_left * ahead.y) + yield * f.x + jostle * signed_share(noise),
        drive * (ahead.y + to_left * ahead.x) + yield * f.y + jostle * signed_share(noise >> 10)};
    const vector2f v = resolve_collisions(wanted, overlap_of(net), heed / (float)now.ticks);
    const float brake = MIN(top / length_of(v.x, v.y), 1.0F);
    return (point){round_fairly(brake * v.x, noise >> 10), round_fairly(brake * v.y, noise)};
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

G_ALWAYS_INLINE static inline point wanted_velocity(const agents *own, size_t i, force net,
                                                    step_context now)
{
    const point to_aim = {own->aim_x[i] - own->x[i], own->aim_y[i] - own->y[i]};
    return velocity_of(own->id[i], own->speed[i], to_aim, net, own->contact[i], now);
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
    const double pressure =
        vector_length((vector){net.x, net.y}) / FORCE_ONE + fabs((double)net.contact) / CRUSH;
    const progress made = itinerary_update(spec, &self, pressure);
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
    int32_t force_x[CHUNK], force_y[CHUNK], contact[CHUNK], overlap[CHUNK], marks[CHUNK];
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
        overlap[k] = net.overlap;
    }
#pragma GCC ivdep
    for (size_t k = 0; k < count; k++) {
        const size_t i = first + k;
        const point velocity =
            wanted_velocity(&own, i, (force){force_x[k], force_y[k], contact[k], overlap[k]}, now);
        own.vx[i] = velocity.x;
        own.vy[i] = velocity.y;
        const bool near_aim = box_holds(box_round((point){own.aim_x[i], own.aim_y[i]}, NEAR_AIM),
                                        (point){own.x[i], own.y[i]});
        const bool hemmed_in = near_aim & (contact[k] > CRUSH / 8) & review_is_due(own.id[i], now);
        marks[k] = hemmed_in | !stays_in_box(&own, i, velocity, now.ticks);
    }
    for (size_t k = 0; k < count; k++)
        own.contact[first + k] = MAX(contact[k], MIN(own.contact[first + k], 1));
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
    const step_context now = {ticks, salt_for(spec, 0, tick),
                              salt_for(spec, 1, tick / SQUEEZE_TICKS)};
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
