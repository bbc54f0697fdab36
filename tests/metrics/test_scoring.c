#include <criterion/criterion.h>
#include <glib.h>
#include <math.h>

#include "harness/replay/replay.h"
#include "metrics/scoring/neighbours.h"
#include "partitioners/core/costs.h"
#include "partitioners/geometry/graph.h"
#include "tests/support/graphs.h"
#include "tests/support/recount.h"

enum { MAX_AGENTS = 300, MAX_RANKS = 6, MAX_CELLS = 1024 };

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

static void cut_at_random(GRand *random, int dimensions, crowdcut_box box, int parts,
                          crowdcut_cut *cuts)
{
    if (parts == 1)
        return;
    const int axis = g_rand_int_range(random, 0, dimensions);
    const double position =
        box.low[axis] + g_rand_double_range(random, 0.1, 0.9) * (box.high[axis] - box.low[axis]);
    const bool whole = ceil(position) < box.high[axis] && g_rand_boolean(random); /* for ties */
    *cuts =
        (crowdcut_cut){axis, g_rand_int_range(random, 1, parts), whole ? ceil(position) : position};
    crowdcut_box above = box;
    box.high[axis] = above.low[axis] = cuts->position;
    cut_at_random(random, dimensions, box, cuts->parts_below, cuts + 1);
    cut_at_random(random, dimensions, above, parts - cuts->parts_below, cuts + cuts->parts_below);
}

static crowdcut_status shuffle_boxes(void *state, const crowdcut_call *call, crowdcut_cut *cuts,
                                     int *owner, crowdcut_error *err)
{
    (void)state, (void)err;
    const crowdcut_setup *setup = call->setup;
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)(setup->seed + call->frame));
    cut_at_random(random, setup->sectors->dimensions, call->box, setup->ranks, cuts);
    for (int part = 0; part < setup->ranks; part++)
        owner[part] = (int)((part + call->number) % setup->ranks);
    return CROWDCUT_OK;
}

static const crowdcut_partitioner_type scripted = {
    .name = "scripted", .interval_ticks = {1}, .assign = follow_script};
static const crowdcut_partitioner_type shuffler = {.name = "shuffler",
                                                   .assign = shuffle_some,
                                                   .cut = shuffle_boxes,
                                                   .works_in_3d = true,
                                                   .works_without_grid = true};

static crowdcut_costs prices = COSTS_WALKSIM;

static replay *start(const crowdcut_world *world, const choice *choice, int ranks, uint64_t seed)
{
    replay *self = replay_create(NULL);
    const source_info info = {.frames = 16,
                              .frame_dt_s = NAN,
                              .ticks_per_frame = 1,
                              .scale = {.per_unit = 1},
                              .world = *world};
    replay_add(self, &info, &(replay_plan){choice, ranks, seed, prices, 0});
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

Test(scoring, a_rebuild_costs_its_share_of_the_interval_even_if_no_call_is_made)
{
    prices = (crowdcut_costs){.rebuild = 2};
    scripted_owner = (const int[]){0, 1, 1};
    const crowdcut_world world = {.x1 = 30, .y1 = 10, .sector_size = 10, .view = 2};
    replay *played = start(&world, &(choice){&scripted, .every = 8, .trigger = 100}, 2, 1);
    frame now = {.ticks = 1,
                 .count = 2,
                 .id = (const uint64_t[]){1, 2},
                 .x = (const int32_t[]){2, 25},
                 .y = (const int32_t[]){5, 5}};
    for (; now.index < 16; now.index++)
        cr_assert_eq(replay_advance(played, &now, NULL), CROWDCUT_OK);
    run_result result = {0};
    replay_finish(played, 0, &result);
    replay_destroy(played);
    cr_expect_eq(result.value[METRIC_CALLS], 1);
    cr_expect_eq(result.value[METRIC_OVERHEAD], 2.0 / 8);
}

Test(scoring, prices_pairs_as_work_and_subscriptions_as_events)
{
    prices = (crowdcut_costs){.pair = 4, .subscription = 6};
    scripted_owner = (const int[]){0, 1, 1};
    const crowdcut_world world = {.x1 = 30, .y1 = 10, .sector_size = 10, .view = 2};
    replay *played = start(&world, &(choice){&scripted, .every = 1, .trigger = -1}, 2, 1);
    frame now = {.ticks = 1,
                 .count = 4,
                 .id = (const uint64_t[]){1, 2, 3, 4},
                 .x = (const int32_t[]){2, 3, 15, 25},
                 .y = (const int32_t[]){5, 5, 5, 5}};
    cr_assert_eq(replay_advance(played, &now, NULL), CROWDCUT_OK);
    now.index = 1;
    now.x = (const int32_t[]){8, 9, 15, 25};
    cr_assert_eq(replay_advance(played, &now, NULL), CROWDCUT_OK);
    run_result result = {0};
    replay_finish(played, 0, &result);
    replay_destroy(played);
    cr_expect_eq(result.value[METRIC_IMBALANCE], 0);
    cr_expect_eq(result.value[METRIC_PAIRS_MAX], 1);
    cr_expect_eq(result.value[METRIC_MEAN_WORK], 4);
    cr_expect_eq(result.value[METRIC_OVERHEAD_IMBALANCE], 0.5, "work of 6 and 2");
    cr_expect_eq(result.value[METRIC_SUBSCRIPTIONS], 1);
    cr_expect_eq(result.value[METRIC_OVERHEAD_SUBSCRIPTION], 6.0 / 2 / 8);
    cr_expect_eq(result.value[METRIC_CUT], 1);
}

static crowdcut_status count_some_work(void *state, const crowdcut_call *call, int *owner,
                                       crowdcut_error *err)
{
    (void)state, (void)err;
    int64_t sums[10] = {0};
    crowdcut_reduce(call->setup, CROWDCUT_SUM, sums, 10);
    crowdcut_count_operations(call->setup, 16);
    owner[0] = 0;
    return CROWDCUT_OK;
}

/* The operations of the second of two calls, with four agents on eight ranks. */
static double charged_operations(crowdcut_distribution distribution)
{
    prices = (crowdcut_costs){.operation = 1};
    const crowdcut_partitioner_type type = {.name = "worker",
                                            .assign = count_some_work,
                                            .distribution = distribution,
                                            .operations_per_item = 2};
    const crowdcut_world world = {.x1 = 30, .y1 = 10, .sector_size = 10};
    replay *played =
        start(&world, &(choice){&type, CROWDCUT_LEVEL_AGENTS, .every = 1, .trigger = -1}, 8, 1);
    frame now = {.ticks = 1,
                 .count = 4,
                 .id = (const uint64_t[]){1, 2, 3, 4},
                 .x = (const int32_t[]){2, 9, 15, 25},
                 .y = (const int32_t[]){5, 5, 5, 5}};
    for (; now.index < 2; now.index++)
        cr_assert_eq(replay_advance(played, &now, NULL), CROWDCUT_OK);
    run_result result = {0};
    replay_finish(played, 0, &result);
    replay_destroy(played);
    return result.value[METRIC_OVERHEAD_CALL]; /* the mean loads add up to 1 */
}

Test(scoring, a_call_costs_its_counted_work_and_its_messages)
{
    const double work = 16 + 2 * 4 * 3;
    cr_expect_eq(charged_operations(CROWDCUT_GATHERED), work + 30 * 4 + 3000 * 3);
    cr_expect_eq(charged_operations(CROWDCUT_DISTRIBUTED), work / 8 + 1500 * 3 + 4 * 10);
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
    int32_t all_at[CROWDCUT_MAX_AXES][MAX_AGENTS], at[CROWDCUT_MAX_AXES][MAX_AGENTS];
    uint32_t all_weight[MAX_AGENTS], weight[MAX_AGENTS];
    uint64_t id[MAX_AGENTS];
} random_crowd;

/* Agents walk, jump, leave the world, change weight, vanish and return. */
static frame stir(random_crowd *crowd, GRand *random, int dimensions, int agents, int64_t index)
{
    frame next = {.index = index,
                  .ticks = (double)(1 + index % 2),
                  .id = crowd->id,
                  .position = {crowd->at[0], crowd->at[1], dimensions == 3 ? crowd->at[2] : NULL}};
    const bool turnover = index % 3 == 0;
    for (int i = 0; i < agents; i++) {
        const int dice = g_rand_int_range(random, 0, 30);
        for (int a = 0; a < dimensions; a++) {
            if (index == 0 || dice == 0)
                crowd->all_at[a][i] = g_rand_int_range(random, -30, 130 - 30 * a);
            crowd->all_at[a][i] += g_rand_int_range(random, -2, 3);
            crowd->at[a][next.count] = crowd->all_at[a][i];
        }
        if (index == 0 || dice == 1)
            crowd->all_weight[i] = (uint32_t)g_rand_int_range(random, 0, 9);
        if (turnover && (dice == 2 || (!crowd->present[i] && dice > 5)))
            crowd->present[i] = !crowd->present[i];
        if (!crowd->present[i] || index == 17)
            continue;
        crowd->id[next.count] = (uint64_t)i << 40;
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
                            .cells = g_rand_boolean(random) ? cells : NULL,
                            .z0 = -7,
                            .z1 = g_rand_int_range(random, 5, 50),
                            .periodic_z = g_rand_int_range(random, 0, 3) == 0};
}

static void compare_frame(replay *played, recount *plain, const frame *next, int ranks,
                          guint32 seed)
{
    const scene shown = replay_scene(played, 0, NULL);
    rank_counts counts[MAX_RANKS];
    const regions *tiling = replay_ownership(played, 0)->regions;
    const recount_events events =
        tiling ? recount_boxes(plain, next, tiling->boxes, counts)
               : recount_frame(plain, next, shown.sector_owner, shown.agent_rank, counts);
    const frame_score *score = replay_score(played, 0);
    cr_assert_eq(score->migrations, events.migrations, "seed %u, frame %ld", seed, next->index);
    cr_assert_eq(score->subscriptions, events.subscriptions, "seed %u, frame %ld", seed,
                 next->index);
    cr_assert_arr_eq(shown.counts, counts, (size_t)ranks * sizeof *counts, "seed %u, frame %ld",
                     seed, next->index);
    if (next->index != 1)
        return;
    int neighbours[MAX_AGENTS];
    neighbours_count(shown.grid, next, neighbours);
    for (size_t i = 0; i < next->count; i += 7)
        cr_assert_eq(neighbours[i], recount_neighbours(shown.grid, next, i), "seed %u", seed);
}

/* Makes the recount on the first frame. */
static void advance_and_compare(replay *played, recount **plain, const frame *next, int ranks,
                                double linger, guint32 seed)
{
    cr_assert_eq(replay_advance(played, next, NULL), CROWDCUT_OK);
    cr_assert_null(replay_failure(played, 0), "%s", replay_failure(played, 0));
    if (!*plain)
        *plain = recount_create(replay_scene(played, 0, NULL).grid, ranks, linger);
    compare_frame(played, *plain, next, ranks, seed);
}

static void compare_with_recount(guint32 seed, int dimensions)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    uint8_t cells[MAX_CELLS];
    crowdcut_world world = random_world(random, cells);
    world.dimensions = dimensions;
    /* Stretched sectors have edges between whole numbers, where a tie is a matter of rounding. */
    world.x0 += world.periodic_x ? 0.3713 : 0;
    world.x1 += world.periodic_x ? 0.1171 : 0;
    world.y0 += world.periodic_y ? 0.2917 : 0;
    world.y1 += world.periodic_y ? 0.0539 : 0;
    world.z0 += world.periodic_z ? 0.1493 : 0;
    world.z1 += world.periodic_z ? 0.4327 : 0;
    const int ranks = g_rand_int_range(random, 1, MAX_RANKS + 1);
    const bool few = seed % 4 || (dimensions == 3 && world.view > 20);
    const int agents = g_rand_int_range(random, 1, few ? 80 / dimensions : MAX_AGENTS);
    const choice how = {&shuffler, seed % CROWDCUT_LEVEL_COUNT, g_rand_int_range(random, 1, 8),
                        .trigger = -1, .linger = MAX(0, g_rand_int_range(random, -6, 9))};
    replay *played = start(&world, &how, ranks, seed);
    recount *plain = NULL;
    random_crowd crowd = {0};
    for (int64_t index = 0; index < (dimensions == 2 ? 40 : 20); index++) {
        const frame next = stir(&crowd, random, dimensions, agents, index);
        advance_and_compare(played, &plain, &next, ranks, how.linger, seed);
    }
    recount_destroy(plain);
    replay_destroy(played);
}

Test(scoring, equals_a_plain_recount_on_random_traces)
{
    for (guint32 seed = 0; seed < 750; seed++)
        compare_with_recount(seed, 2);
}

static void compare_on_graph(guint32 seed)
{
    static const double views[] = {0, 1, 3, 5, 12, 25, 200};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    const int size = g_rand_int_range(random, 1, 11);
    g_autoptr(sector_map) map =
        seed % 2 ? random_polygons(random, size) : random_roads(random, size * size);
    crowdcut_world world = {.view = views[seed % G_N_ELEMENTS(views)], .graph = &map->graph};
    cr_assert_eq(graph_complete_world(&world, NULL), CROWDCUT_OK);
    const int ranks = g_rand_int_range(random, 2, MAX_RANKS + 1);
    const choice how = {&shuffler, seed % 3 ? CROWDCUT_LEVEL_SECTORS : CROWDCUT_LEVEL_AGENTS,
                        g_rand_int_range(random, 1, 8), .trigger = -1,
                        .linger = seed % 5 == 0 ? 3 : 0};
    replay *played = start(&world, &how, ranks, seed);
    recount *plain = NULL;
    random_crowd crowd = {0};
    int named[MAX_AGENTS];
    for (int64_t index = 0; index < 24; index++) {
        frame next = stir(&crowd, random, 2, 40 + (int)seed % 2, index);
        for (size_t i = 0; i < next.count; i++)
            named[i] = (int)((next.id[i] >> 40) + (uint64_t)index / 5) % (map->graph.count + 1) - 1;
        next.sector = seed % 4 == 0 ? named : NULL;
        advance_and_compare(played, &plain, &next, ranks, how.linger, seed);
    }
    recount_destroy(plain);
    replay_destroy(played);
}

Test(scoring, equals_a_plain_recount_on_roads_and_polygons)
{
    for (guint32 seed = 0; seed < 140; seed++)
        compare_on_graph(seed);
}

Test(scoring, equals_a_plain_recount_in_three_dimensions)
{
    for (guint32 seed = 0; seed < 240; seed++)
        compare_with_recount(seed, 3);
}
