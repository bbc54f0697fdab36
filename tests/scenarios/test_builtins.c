#include <criterion/criterion.h>
#include <math.h>

#include "tests/support/walk.h"

#ifdef __SANITIZE_ADDRESS__
enum { LEAVERS = 1000 }; /* without vectors, more take minutes */
#else
enum { LEAVERS = 4000 };
#endif

static void expect_size(const char *name, source_options options, int sectors, size_t agents,
                        int64_t frames)
{
    source *scenario = walk_open(name, options);
    grid *cells = NULL;
    cr_assert_eq(grid_create(&scenario->info.world, scenario->info.scale, &cells, NULL),
                 CROWDCUT_OK);
    cr_expect_eq(cells->sectors.count, sectors, "%s has %d sectors", name, cells->sectors.count);
    cr_expect_eq(scenario->info.frames, frames, "%s", name);
    cr_expect_eq(scenario->info.world.view, 5, "%s", name);
    cr_expect_eq(scenario->info.grows_with_ranks, g_str_equal(name, "weak"), "%s", name);
    cr_expect_eq(walk_next(scenario)->count, agents, "%s", name);
    grid_destroy(cells);
    source_close(scenario);
}

Test(builtins, have_their_stated_sizes)
{
    const source_options plain = {0};
    expect_size("groups", plain, 2500, 800, 15000);
    expect_size("chaos", plain, 400, 8000, 15000);
    expect_size("evacuation", plain, 804, 10000, 15000);
    expect_size("corridor", plain, 2000, 25000, 15000);
    expect_size("station", plain, 832, 8000, 15000);
    expect_size("sync", plain, 900, 50000, 500);
    expect_size("strong", plain, 2400, 80000, 500);
    expect_size("weak", plain, 1200, 40000, 500);
    expect_size("weak", (source_options){.ranks = 3}, 450, 15000, 500);
    expect_size("chaos", (source_options){.agents = 1234, .duration_s = 2}, 400, 1234, 50);
}

Test(builtins, evacuation_and_station_empty_with_nobody_in_a_wall)
{
    static const char *const names[] = {"evacuation", "station"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        source *scenario =
            walk_open(names[i], (source_options){.seed = 1, .agents = LEAVERS, .duration_s = 1200});
        const double time_s = walk_until_empty(scenario, 1.5);
        cr_expect(time_s > 500 && time_s < 1200, "%s is empty after %g s", names[i], time_s);
        source_close(scenario);
    }
}

Test(builtins, groups_keep_formation_and_never_see_a_sector_with_another_group)
{
    enum { SIZE = 100, SIDE = 50 };
    source *scenario = walk_open("groups", (source_options){0});
    for (const frame *now; (now = walk_next(scenario));) {
        if (now->index % 10 != 0)
            continue;
        size_t holder[SIDE][SIDE] = {0};
        for (size_t i = 0; i < now->count; i++)
            holder[now->x[i] / 10000][now->y[i] / 10000] = 1 + i / SIZE;
        bool apart = true;
        bool in_formation = true;
        for (size_t i = 0; i < now->count; i++) {
            /* 6 m covers the view and all that two groups can close in ten ticks. */
            for (int x = (now->x[i] - 6000) / 10000; x <= (now->x[i] + 6000) / 10000; x++)
                for (int y = (now->y[i] - 6000) / 10000; y <= (now->y[i] + 6000) / 10000; y++)
                    apart &= holder[x][y] == 0 || holder[x][y] == 1 + i / SIZE;
            const div_t place = div((int)(i % SIZE), 10);
            const size_t first = i - i % SIZE;
            in_formation &= walk_distance(now, i, now->x[first] / 1000.0 + 2 * place.rem,
                                          now->y[first] / 1000.0 + 2 * place.quot) < 0.1;
        }
        cr_assert(apart && in_formation, "at %g s: apart %d, in formation %d", now->time_s, apart,
                  in_formation);
        if (now->index == 7500) {
            cr_expect_lt(walk_distance(now, 0, 291, 111), 0.5, "anticlockwise at 1 m/s");
            cr_expect_lt(walk_distance(now, 200, 251, 291), 0.5, "clockwise at 1 m/s");
        }
    }
    source_close(scenario);
}

Test(builtins, the_corridor_crowd_walks_at_two_metres_a_second_and_splits_into_wedges)
{
    source *scenario = walk_open("corridor", (source_options){.seed = 1, .agents = 500});
    const frame *now = walk_until(scenario, 500);
    double x = 0;
    size_t in_wedge[5] = {0};
    for (size_t i = 0; i < now->count; i++) {
        x += now->x[i] / 1000.0 / (double)now->count;
        in_wedge[now->y[i] / 80000] += abs(now->y[i] % 80000 - 40000) < 21000;
    }
    cr_expect_float_eq(x, 160 + 1000, 20);
    for (size_t wedge = 0; wedge < G_N_ELEMENTS(in_wedge); wedge++)
        cr_expect_float_eq((double)in_wedge[wedge], 100, 3, "wedge %zu", wedge);
    source_close(scenario);
}

Test(builtins, chaos_agents_jump_back_to_their_start)
{
    enum { AGENTS = 400 };
    source *scenario = walk_open("chaos", (source_options){.agents = AGENTS, .duration_s = 750});
    const frame *now = walk_next(scenario);
    int32_t x[AGENTS];
    int32_t y[AGENTS];
    memcpy(x, now->x, sizeof x);
    memcpy(y, now->y, sizeof y);
    bool was_far[AGENTS] = {0};
    bool came_back[AGENTS] = {0};
    while ((now = walk_next(scenario)) && now->count == AGENTS)
        for (size_t i = 0; i < AGENTS; i++) {
            const double distance = walk_distance(now, i, x[i] / 1000.0, y[i] / 1000.0);
            came_back[i] |= was_far[i] && distance == 0;
            was_far[i] = distance > 240;
        }
    for (size_t i = 0; i < AGENTS; i++)
        cr_expect(came_back[i], "agent %zu", i);
    source_close(scenario);
}
