#include <criterion/criterion.h>
#include <glib.h>
#include <math.h>

#include "harness/replay/replay.h"
#include "partitioners/core/costs.h"
#include "tests/support/recount.h"

enum { MAX_AGENTS = 300, MAX_RANKS = 6, MAX_CELLS = 256 };

static const int *scripted_owner;

static crowdcut_status follow_script(void *state, const crowdcut_call *call, int *owner,
                                     crowdcut_error *err)
{
    (void)state, (void)err;
    for (int i = 0; i < call->items.count; i++)
        owner[i] = scripted_owner[i];
    return CROWDCUT_OK;
}

static crowdcut_status shuffle_some(void *state, const crowdcut_call *call, int *owner,
                                    crowdcut_error *err)
{
    (void)state, (void)err;
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)(call->setup->seed + call->frame));
    for (int i = 0; i < call->items.count; i++)
        if (g_rand_int_range(random, 0, 4) == 0)
            owner[i] = g_rand_int_range(random, 0, call->setup->ranks);
    return CROWDCUT_OK;
}

static const crowdcut_partitioner_type scripted = {.name = "scripted", .assign = follow_script};
static const crowdcut_partitioner_type shuffler = {.name = "shuffler", .assign = shuffle_some};

static replay *start(const crowdcut_world *world, const choice *choice, int ranks, uint64_t seed)
{
    replay *self = replay_create(NULL);
    const source_info info = {.frames = 2,
                              .frame_dt_s = NAN,
                              .ticks_per_frame = 1,
                              .scale = {.per_unit = 1},
                              .world = *world};
    replay_add(self, &info, &(replay_plan){choice, ranks, seed, COSTS_WALKSIM, 0});
    cr_assert_null(replay_failure(self, 0), "%s", replay_failure(self, 0));
    return self;
}

/* Three sectors in a row, and four agents of whom the second crosses from rank 0 to rank 1. */
static run_result play_example(double second_ticks)
{
    scripted_owner = (const int[]){0, 1, 1};
    const crowdcut_world world = {.x1 = 30, .y1 = 10, .sector_size = 10, .view = 2};
    replay *played = start(&world, &(choice){&scripted, .every = 1, .trigger = -1}, 2, 1);
    frame now = {.ticks = 1,
                 .count = 4,
                 .id = (const uint64_t[]){1, 2, 3, 4},
                 .x = (const int32_t[]){2, 9, 15, 25},
                 .y = (const int32_t[]){5, 5, 5, 5}};
    cr_assert_eq(replay_advance(played, &now, NULL), CROWDCUT_OK);
    now.index = 1;
    now.ticks = second_ticks;
    now.x = (const int32_t[]){2, 11, 15, 25};
    cr_assert_eq(replay_advance(played, &now, NULL), CROWDCUT_OK);
    run_result result = {0};
    replay_finish(played, 0, &result);
    replay_destroy(played);
    return result;
}

Test(scoring, gives_the_worked_example)
{
    const run_result result = play_example(1);
    cr_expect_eq(result.value[METRIC_MIGRATIONS], 1);
    cr_expect_eq(result.value[METRIC_IMBALANCE], 0.25);
    cr_expect_eq(result.value[METRIC_DEVIATION], 0.25);
    cr_expect_eq(result.value[METRIC_HALO], 1);
    cr_expect_eq(result.value[METRIC_SUBSCRIBED], 0.5);
    cr_expect_eq(result.value[METRIC_MESSAGES], 1);
    cr_expect_eq(result.value[METRIC_HANDOVERS], 0);
    cr_expect_eq(result.value[METRIC_PIECES], 1);
    cr_expect_eq(result.value[METRIC_OVERHEAD], 50.375);
}

Test(scoring, weights_frames_by_their_ticks)
{
    const run_result result = play_example(3);
    cr_expect_eq(result.value[METRIC_IMBALANCE], 3.0 / 8);
    cr_expect_eq(result.value[METRIC_OVERHEAD], (3 + 0.25 * 4 + 400.0 / 2) / 8);
}

Test(scoring, counts_pieces_and_handovers)
{
    const crowdcut_world world = {.x1 = 40, .y1 = 10, .sector_size = 10};
    replay *played = start(&world, &(choice){&scripted, .every = 1, .trigger = -1}, 3, 1);
    scripted_owner = (const int[]){0, 0, 1, 1};
    cr_assert_eq(replay_advance(played, &(frame){.ticks = 1}, NULL), CROWDCUT_OK);
    cr_expect_eq(replay_score(played, 0)->pieces, 1);
    scripted_owner = (const int[]){0, 1, 0, 0};
    cr_assert_eq(replay_advance(played, &(frame){.index = 1, .ticks = 1}, NULL), CROWDCUT_OK);
    cr_expect_eq(replay_score(played, 0)->pieces, 1.5);
    cr_expect_eq(replay_score(played, 0)->handovers, 3);
    replay_destroy(played);
}

typedef struct random_crowd {
    bool present[MAX_AGENTS];
    int32_t all_x[MAX_AGENTS], all_y[MAX_AGENTS], x[MAX_AGENTS], y[MAX_AGENTS];
    uint32_t all_weight[MAX_AGENTS], weight[MAX_AGENTS];
    uint64_t id[MAX_AGENTS];
} random_crowd;

/* Agents walk, jump, leave the world, change weight, vanish and return. */
static frame stir(random_crowd *crowd, GRand *random, int agents, int64_t index)
{
    frame next = {.index = index, .ticks = 1, .id = crowd->id, .x = crowd->x, .y = crowd->y};
    const bool turnover = index % 3 == 0;
    for (int i = 0; i < agents; i++) {
        const int dice = g_rand_int_range(random, 0, 30);
        if (index == 0 || dice == 0) {
            crowd->all_x[i] = g_rand_int_range(random, -30, 130);
            crowd->all_y[i] = g_rand_int_range(random, -30, 100);
        }
        if (index == 0 || dice == 1)
            crowd->all_weight[i] = (uint32_t)g_rand_int_range(random, 0, 9);
        if (turnover && (dice == 2 || (!crowd->present[i] && dice > 5)))
            crowd->present[i] = !crowd->present[i];
        crowd->all_x[i] += g_rand_int_range(random, -2, 3);
        crowd->all_y[i] += g_rand_int_range(random, -2, 3);
        if (!crowd->present[i] || index == 17)
            continue;
        crowd->id[next.count] = (uint64_t)i << 40;
        crowd->x[next.count] = crowd->all_x[i];
        crowd->y[next.count] = crowd->all_y[i];
        crowd->weight[next.count++] = crowd->all_weight[i];
    }
    next.weight = agents % 2 ? crowd->weight : NULL;
    return next;
}

static crowdcut_world random_world(GRand *random, uint8_t *cells)
{
    static const double views[] = {0, 3, 5, 10, 13, 25, 64};
    for (int c = 0; c < MAX_CELLS; c++)
        cells[c] = c == 0 || g_rand_int_range(random, 0, 4) ? UINT8_MAX : 0;
    return (crowdcut_world){.x0 = -4,
                            .y0 = 3,
                            .x1 = g_rand_int_range(random, 10, 110),
                            .y1 = g_rand_int_range(random, 15, 80),
                            .sector_size = 10,
                            .view = views[g_rand_int_range(random, 0, G_N_ELEMENTS(views))],
                            .periodic_x = g_rand_int_range(random, 0, 3) == 0,
                            .periodic_y = g_rand_int_range(random, 0, 3) == 0,
                            .cells = g_rand_boolean(random) ? cells : NULL};
}

static void compare_with_recount(guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    uint8_t cells[MAX_CELLS];
    crowdcut_world world = random_world(random, cells);
    /* Stretched sectors have edges between whole numbers, where a tie is a matter of rounding. */
    world.x0 += world.periodic_x ? 0.3713 : 0;
    world.x1 += world.periodic_x ? 0.1171 : 0;
    world.y0 += world.periodic_y ? 0.2917 : 0;
    world.y1 += world.periodic_y ? 0.0539 : 0;
    const int ranks = g_rand_int_range(random, 1, MAX_RANKS + 1);
    const int agents = g_rand_int_range(random, 1, seed % 4 ? 40 : MAX_AGENTS);
    const choice how = {&shuffler, seed % 2, g_rand_int_range(random, 1, 8), .trigger = -1};
    replay *played = start(&world, &how, ranks, seed);
    recount *plain = NULL;
    random_crowd crowd = {0};
    for (int64_t index = 0; index < 40; index++) {
        const frame next = stir(&crowd, random, agents, index);
        cr_assert_eq(replay_advance(played, &next, NULL), CROWDCUT_OK);
        const scene shown = replay_scene(played, 0, NULL);
        plain = plain ? plain : recount_create(shown.grid, ranks);
        rank_counts counts[MAX_RANKS];
        const int64_t migrations =
            recount_frame(plain, &next, shown.sector_owner, shown.agent_rank, counts);
        cr_assert_eq(replay_score(played, 0)->migrations, migrations, "seed %u, frame %ld", seed,
                     index);
        cr_assert_arr_eq(shown.counts, counts, (size_t)ranks * sizeof *counts, "seed %u, frame %ld",
                         seed, index);
    }
    recount_destroy(plain);
    replay_destroy(played);
}

Test(scoring, equals_a_plain_recount_on_random_traces)
{
    for (guint32 seed = 0; seed < 600; seed++)
        compare_with_recount(seed);
}
