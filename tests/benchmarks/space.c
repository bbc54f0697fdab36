/* Replay in three dimensions beside two, with as many agents in a sector, the same view and the
 * same speed. Then a million agents on 1,024 ranks, each run in a process of its own for its
 * memory. */
#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "harness/replay/replay.h"
#include "partitioners/core/costs.h"

enum { SECTOR = 10000, PER_SECTOR = 16, SPEED = 50 }; /* in the frames' coordinates */

typedef struct workload {
    const char *partitioner;
    int dimensions, agents, ranks, frames;
    double view; /* in sectors */
} workload;

static double now_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Nanoseconds for an agent and frame, the first frame aside. The agents drift in a periodic box. */
static double replay_drift(workload work)
{
    const int side =
        SECTOR * (int)round(pow((double)work.agents / PER_SECTOR, 1.0 / work.dimensions));
    const size_t values = (size_t)work.agents * (size_t)work.dimensions;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree uint64_t *id = g_new(uint64_t, (gsize)work.agents);
    g_autofree int32_t *position = g_new(int32_t, values);
    g_autofree int32_t *velocity = g_new(int32_t, values);
    const int fastest = (int)(SPEED * sqrt(3.0 / work.dimensions));
    for (size_t v = 0; v < values; v++) {
        id[v % (size_t)work.agents] = v % (size_t)work.agents;
        position[v] = g_rand_int_range(random, 0, side);
        velocity[v] = g_rand_int_range(random, -fastest, fastest + 1);
    }
    const source_info info = {.frames = work.frames,
                              .frame_dt_s = NAN,
                              .ticks_per_frame = 1,
                              .scale = {.per_unit = 1},
                              .world = {.x1 = side,
                                        .y1 = side,
                                        .z1 = side,
                                        .dimensions = work.dimensions,
                                        .sector_size = SECTOR,
                                        .view = work.view * SECTOR,
                                        .periodic_x = true,
                                        .periodic_y = true,
                                        .periodic_z = true}};
    choice chosen;
    g_assert(choice_parse(work.partitioner, NULL, 0, &chosen, NULL) == CROWDCUT_OK);
    replay *played = replay_create(NULL);
    replay_add(played, &info, &(replay_plan){&chosen, work.ranks, 1, COSTS_WALKSIM, 0});
    frame now = {.ticks = 1, .count = (size_t)work.agents, .id = id};
    for (int a = 0; a < work.dimensions; a++)
        now.position[a] = position + a * work.agents;
    double spent_s = 0;
    for (; now.index < work.frames; now.index++) {
        const double start_s = now_s();
        g_assert(replay_advance(played, &now, NULL) == CROWDCUT_OK && !replay_failure(played, 0));
        spent_s += now.index > 0 ? now_s() - start_s : 0;
        for (size_t v = 0; v < values; v++)
            position[v] = (position[v] + velocity[v] + side) % side;
    }
    replay_destroy(played);
    return 1e9 * spent_s / work.agents / (work.frames - 1);
}

static void print_memory(const char *partitioner, double view)
{
    fflush(stdout);
    if (fork() == 0) {
        const double start_s = now_s();
        replay_drift((workload){partitioner, 3, 1000000, 1024, 11, view});
        printf("%-28s view %.0f: %5.1f s, ", partitioner, view, now_s() - start_s);
        fflush(stdout);
        _exit(0);
    }
    struct rusage used;
    wait3(NULL, 0, &used);
    printf("%ld MB\n", used.ru_maxrss / 1024);
}

int main(void)
{
    const char *const partitioners[] = {"metis:every=100", "kmeans:level=agents:every=100",
                                        "lammps-rcb:every=100"};
    for (size_t p = 0; p < G_N_ELEMENTS(partitioners); p++)
        for (int wide = 0; wide < 2; wide++) {
            workload work = {partitioners[p], 2, 27648, 8, 300, wide ? 1 : 0.2};
            const double flat = replay_drift(work);
            work.dimensions = 3;
            const double deep = replay_drift(work);
            printf("%-30s view %.1f sectors: %5.1f ns in 2-D, %5.1f in 3-D: %.2fx\n",
                   work.partitioner, work.view, flat, deep, deep / flat);
        }
    puts("1,000,000 agents on 1,024 ranks, 11 frames; the view is in sectors");
    print_memory("metis:every=10", 1);
    print_memory("kmeans:level=agents:every=10", 1);
    print_memory("lammps-rcb:every=10", 1);
    print_memory("static", 3);
    return 0;
}
