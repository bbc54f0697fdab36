#include "scenarios/crowd/crowd.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "partitioners/core/simd.h"
#include "partitioners/core/status.h"
#include "scenarios/crowd/file/spec_file.h"
#include "scenarios/crowd/motion/itinerary.h"
#include "scenarios/crowd/motion/steering.h"

enum { AGENTS_PER_THREAD = 10000 }; /* with fewer, waiting for a thread costs more than it saves */

static_assert(sizeof(crowd_agent) == sizeof(agent) &&
                  offsetof(crowd_agent, weight) == offsetof(agent, weight),
              "a crowd_agent is an agent with its private fields hidden");

/* For each tick of the cycle, how long a velocity chosen on it lasts. */
static const int STEERING_CYCLE[] = {2, 0, 3, 0, 0};

struct crowd {
    crowd_spec *spec;
    int threads;
    int64_t tick;
    guint next_wave;
    agents own;
    forces net;
    frame view;
};

crowdcut_status crowd_open(const char *name, const source_options *options, crowd **out,
                           crowdcut_error *err)
{
    *out = NULL;
    crowd_spec *spec = NULL;
    TRY(spec_read(name, options, &spec, err));
    *out = g_new(crowd, 1);
    **out = (crowd){.spec = spec, .threads = MAX(options->threads, 1)};
    return CROWDCUT_OK;
}

void crowd_destroy(crowd *self)
{
    if (!self)
        return;
    spec_destroy(self->spec);
    agents_clear(&self->own);
    forces_clear(&self->net);
    g_free(self);
}

const source_info *crowd_info(const crowd *self)
{
    return &self->spec->info;
}

static crowd_agent packed(agent state)
{
    crowd_agent bytes;
    memcpy(&bytes, &state, sizeof bytes);
    return bytes;
}

void crowd_spawn(crowd *self, crowd_filter *keep, void *context)
{
    for (; self->next_wave < self->spec->waves->len; self->next_wave++) {
        const wave *batch = &g_array_index(self->spec->waves, wave, self->next_wave);
        if (batch->tick > self->tick)
            break;
        for (int64_t i = 0; i < batch->count; i++) {
            const agent newcomer = itinerary_begin(self->spec, batch, i);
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
                         .weight = self->spec->info.has_weights ? self->own.weight : NULL};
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
        forces_compute(&self->net, own, halo, halo_count, threads);
        steer_agents(own, &self->net, self->spec, self->tick, ticks_to_steer_for(self), threads);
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

void crowd_merge(crowd *self, const crowd_agent *arrivals, size_t count)
{
    if (count == 0)
        return;
    g_autofree agent *sorted = g_memdup2(arrivals, count * sizeof *arrivals);
    qsort(sorted, count, sizeof *sorted, compare_leading_u64);
    agents_insert(&self->own, sorted, count);
}
