#include "tests/support/swarm.h"

#include <stdlib.h>

#include "harness/mpi_session.h"
#include "partitioners/algorithms/shared/random.h"
#include "partitioners/levels/level.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

crowdcut_world open_world(int columns, int rows)
{
    return (crowdcut_world){.x1 = 10.0 * columns, .y1 = 10.0 * rows, .sector_size = 10, .view = 6};
}

crowdcut_world open_space(int columns, int rows, int layers)
{
    crowdcut_world world = open_world(columns, rows);
    world.dimensions = 3;
    world.z1 = 10.0 * layers;
    return world;
}

/* From -0.5 to just below 0.5. */
static double draw(uint64_t *random)
{
    return random_below(random, 1 << 20) / (double)(1 << 20) - 0.5;
}

swarm *swarm_create(crowdcut_world world, size_t count, double spread, uint64_t seed)
{
    swarm *self = g_new(swarm, 1);
    *self = (swarm){.id = g_new(uint64_t, count),
                    .x = g_new(double, count),
                    .y = g_new(double, count),
                    .z = g_new0(double, count),
                    .dz = g_new0(double, count),
                    .dx = g_new(double, count),
                    .dy = g_new(double, count),
                    .world = world};
    self->agents = (crowdcut_agents){.count = count, .id = self->id, .x = self->x, .y = self->y};
    for (size_t i = 0; i < count; i++) {
        self->id[i] = i;
        self->x[i] = world.x0 + (world.x1 - world.x0) * (0.5 + spread * draw(&seed));
        self->y[i] = world.y0 + (world.y1 - world.y0) * (0.5 + spread * draw(&seed));
        self->dx[i] = 2 * draw(&seed);
        self->dy[i] = 2 * draw(&seed);
    }
    for (size_t i = 0; i < count && world.dimensions == 3; i++) {
        self->z[i] = world.z0 + (world.z1 - world.z0) * (0.5 + spread * draw(&seed));
        self->dz[i] = 2 * draw(&seed);
    }
    self->agents.z = world.dimensions == 3 ? self->z : NULL;
    return self;
}

void swarm_destroy(swarm *self)
{
    g_free(self->id);
    g_free(self->x);
    g_free(self->y);
    g_free(self->z);
    g_free(self->dz);
    g_free(self->dx);
    g_free(self->dy);
    g_free(self);
}

static void drift(double *position, double *speed, double reach, double low, double high)
{
    const double next = *position + *speed * reach;
    if (next >= low && next < high)
        *position = next;
    else
        *speed = -*speed;
}

void swarm_step(swarm *self, double reach)
{
    for (size_t i = 0; i < self->agents.count; i++) {
        drift(&self->x[i], &self->dx[i], reach, self->world.x0, self->world.x1);
        drift(&self->y[i], &self->dy[i], reach, self->world.y0, self->world.y1);
        drift(&self->z[i], &self->dz[i], reach, self->world.z0, self->world.z1);
    }
}

crowdcut_partitioner *partitioner_for(const char *choice, int ranks, crowdcut_world world,
                                      uint64_t seed)
{
    g_autofree char *text = g_strconcat(choice, ":every=1", NULL);
    const crowdcut_config config = {text, .ranks = ranks, .seed = seed, .world = world};
    crowdcut_partitioner *self = NULL;
    crowdcut_error err;
    if (crowdcut_partitioner_create(&config, &self, &err) != CROWDCUT_OK)
        g_error("%s: %s", choice, err.message);
    return self;
}

crowdcut_assignment partitioner_assign(crowdcut_partitioner *self, const crowdcut_agents *agents)
{
    crowdcut_assignment result;
    crowdcut_error err;
    if (crowdcut_partitioner_assign(self, agents, &result, &err) != CROWDCUT_OK)
        g_error("%s", err.message);
    return result;
}

char **every_builtin_choice(void)
{
    GPtrArray *choices = g_ptr_array_new();
    for (size_t t = 0; t < crowdcut_builtin_count(); t++) {
        const crowdcut_partitioner_type *type = crowdcut_builtin_at(t);
        for (crowdcut_level level = 0; level < CROWDCUT_LEVEL_COUNT; level++)
            if (type->interval_ticks[level] > 0)
                g_ptr_array_add(
                    choices, level == type->default_level
                                 ? g_strdup(type->name)
                                 : g_strdup_printf("%s:level=%s", type->name, level_name(level)));
    }
    g_ptr_array_add(choices, NULL);
    return (char **)g_ptr_array_free(choices, FALSE);
}

void overlook_leaks(bool from_now)
{
#ifdef __SANITIZE_ADDRESS__
    (from_now ? __lsan_disable : __lsan_enable)();
#else
    (void)from_now;
#endif
}

void start_lone_mpi(void)
{
    crowdcut_error err;
    if (mpi_start(&err) != CROWDCUT_OK)
        g_error("%s", err.message);
    atexit(mpi_stop);
}
