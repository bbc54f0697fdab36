#include "scenarios/crowd/crowd.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "partitioners/core/simd.h"
#include "partitioners/core/status.h"
#include "scenarios/crowd/motion/errand.h"
#include "scenarios/crowd/motion/steering.h"

enum { AGENTS_PER_THREAD = 10000 }; /* with fewer, waiting for a thread costs more than it saves */

static_assert(sizeof(crowd_agent) == sizeof(agent) &&
                  offsetof(crowd_agent, weight) == offsetof(agent, weight),
              "a crowd_agent is an agent with its inner life hidden");

/* For each tick of the cycle, how long a velocity chosen on it lasts. */
static const int STEERING_CYCLE[] = {2, 0, 3, 0, 0};

struct crowd {
    script *story;
    int threads;
    int64_t tick;
    guint next_wave;
    agents own;
    pushes felt;
    frame view;
};

crowdcut_status crowd_open(const char *name, const source_options *options, crowd **out,
                           crowdcut_error *err)
{
    *out = NULL;
    script *story = NULL;
    TRY(script_read(name, options, &story, err));
    *out = g_new(crowd, 1);
    **out = (crowd){.story = story, .threads = MAX(options->threads, 1)};
    return CROWDCUT_OK;
}

void crowd_destroy(crowd *self)
{
    if (!self)
        return;
    script_destroy(self->story);
    agents_clear(&self->own);
    pushes_clear(&self->felt);
    g_free(self);
}

const source_info *crowd_info(const crowd *self)
{
    return &self->story->info;
}

static crowd_agent packed(agent state)
{
    crowd_agent bytes;
    memcpy(&bytes, &state, sizeof bytes);
    return bytes;
}

void crowd_spawn(crowd *self, crowd_filter *keep, void *context)
{
    for (; self->next_wave < self->story->waves->len; self->next_wave++) {
        const wave *born = &g_array_index(self->story->waves, wave, self->next_wave);
        if (born->tick > self->tick)
            break;
        for (int64_t i = 0; i < born->count; i++) {
            const agent newcomer = errand_begin(self->story, born, i);
            const crowd_agent shown = packed(newcomer);
            if (!keep || keep(context, &shown))
                agents_insert(&self->own, &newcomer, 1);
        }
    }
}

const frame *crowd_frame(crowd *self)
{
    self->view = (frame){.index = self->tick,
                         .time_s = (double)self->tick * CROWD_TICK_S,
                         .ticks = 1,
                         .count = self->own.count,
                         .id = self->own.id,
                         .x = self->own.x,
                         .y = self->own.y,
                         .weight = self->story->info.has_weights ? self->own.weight : NULL};
    return &self->view;
}

static int ticks_to_steer_for(const crowd *self)
{
    return STEERING_CYCLE[self->tick % (int64_t)G_N_ELEMENTS(STEERING_CYCLE)];
}

bool crowd_steers(const crowd *self)
{
    return ticks_to_steer_for(self) > 0;
}

VECTORISED static void coast(int32_t *restrict position, const int32_t *velocity, size_t count)
{
    for (size_t i = 0; i < count; i++)
        position[i] += velocity[i];
}

void crowd_step(crowd *self, const crowd_position *halo, size_t halo_count)
{
    agents *own = &self->own;
    if (crowd_steers(self) && own->count > 0) {
        const int threads = CLAMP((int)(own->count / AGENTS_PER_THREAD), 1, self->threads);
        pushes_measure(&self->felt, own, halo, halo_count, threads);
        steer_agents(own, &self->felt, self->story, self->tick, ticks_to_steer_for(self), threads);
    }
    coast(own->x, own->vx, own->count);
    coast(own->y, own->vy, own->count);
    self->tick++;
}

void crowd_take(crowd *self, const size_t *indices, size_t count, crowd_agent *leavers)
{
    for (size_t i = 0; i < count; i++)
        leavers[i] = packed(agents_get(&self->own, indices[i]));
    agents_remove(&self->own, indices, count);
}

static int compare_ids(const void *first, const void *second)
{
    const uint64_t a = ((const agent *)first)->id;
    const uint64_t b = ((const agent *)second)->id;
    return (a > b) - (a < b);
}

void crowd_merge(crowd *self, const crowd_agent *arrivals, size_t count)
{
    if (count == 0)
        return;
    g_autofree agent *sorted = g_memdup2(arrivals, count * sizeof *arrivals);
    qsort(sorted, count, sizeof *sorted, compare_ids);
    agents_insert(&self->own, sorted, count);
}
