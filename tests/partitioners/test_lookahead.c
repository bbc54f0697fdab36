/* What is particular to lookahead. The property suite covers what all partitioners promise. */
#include <criterion/criterion.h>
#include <math.h>

#include "harness/replay/replay.h"
#include "partitioners/core/costs.h"
#include "partitioners/levels/level.h"
#include "tests/support/swarm.h"

enum { FRAME_TICKS = 25, PER_UNIT = 1000 };

/* Moves an agent, given its number and the frame's, to metres in a world of 400 x 400. Gives false
 * while it is absent. */
typedef bool path(int agent, int frame, double *x, double *y);

typedef struct trial {
    const char *partitioner;
    path *walk;
    int agents, frames, ranks;
    crowdcut_costs costs;
    bool periodic;
    uint32_t (*weigh)(int agent, int frame); /* or NULL */
} trial;

static run_result play(trial given)
{
    choice chosen;
    crowdcut_error err = {0};
    cr_assert_eq(choice_parse(given.partitioner, NULL, 0, &chosen, &err), CROWDCUT_OK);
    source_info info = {.frames = given.frames,
                        .frame_dt_s = 1,
                        .ticks_per_frame = FRAME_TICKS,
                        .scale.per_unit = PER_UNIT,
                        .world = open_world(40, 40)};
    info.world.periodic_x = given.periodic;
    replay *played = replay_create(NULL);
    replay_add(played, &info, &(replay_plan){&chosen, given.ranks, 1, given.costs, 1});
    g_autofree uint64_t *id = g_new(uint64_t, (gsize)given.agents);
    g_autofree int32_t *x = g_new(int32_t, (gsize)given.agents);
    g_autofree int32_t *y = g_new(int32_t, (gsize)given.agents);
    g_autofree uint32_t *weight = g_new(uint32_t, (gsize)given.agents);
    for (int f = 0; f < given.frames; f++) {
        frame now = {f, f, FRAME_TICKS, .id = id, .x = x, .y = y, .weight = weight};
        for (int a = 0; a < given.agents; a++) {
            double at[2];
            if (!given.walk(a, f, &at[0], &at[1]))
                continue;
            id[now.count] = (uint64_t)a;
            weight[now.count] = given.weigh ? given.weigh(a, f) : 1;
            x[now.count] = (int32_t)(at[0] * PER_UNIT);
            y[now.count++] = (int32_t)(at[1] * PER_UNIT);
        }
        cr_assert_eq(replay_advance(played, &now, &err), CROWDCUT_OK, "%s", err.message);
    }
    run_result result = {0};
    replay_finish(played, 0, &result);
    cr_assert_null(result.failure, "%s", result.failure);
    replay_destroy(played);
    return result;
}

static double measure(trial given, const char *partitioner, metric which)
{
    given.partitioner = partitioner;
    return play(given).value[which];
}

/* An even spread over [0, 1), different for each axis. */
static double scatter(int agent, int axis)
{
    return fmod((agent + 1) * (axis ? 0.7548776662 : 0.5698402910), 1);
}

static bool march(int agent, int frame, double *x, double *y)
{
    *x = 100 * scatter(agent, 0) + 1.3 * frame;
    *y = 120 * scatter(agent, 1);
    return true;
}

Test(lookahead, a_crowd_in_formation_never_migrates)
{
    const run_result run = play((trial){"lookahead", march, 2000, 200, 8, COSTS_WALKSIM, false});
    cr_expect_eq(run.value[METRIC_MIGRATIONS], 0);
    cr_expect_lt(run.value[METRIC_IMBALANCE], 0.02);
}

static bool pass_through(int agent, int frame, double *x, double *y)
{
    *x = agent % 2 ? 100 + 30 * scatter(agent, 0) + frame : 300 - 30 * scatter(agent, 0) - frame;
    *y = 100 + 30 * scatter(agent, 1);
    return true;
}

/* They mingle for some 1,000 ticks. Sorting them by place would move every agent once. */
Test(lookahead, groups_that_will_part_again_keep_their_ranks)
{
    const trial meeting = {NULL, pass_through, 600, 190, 2, COSTS_WALKSIM, false};
    cr_expect_lt(measure(meeting, "lookahead", METRIC_MIGRATIONS), 30);
    cr_expect_lt(measure(meeting, "lookahead", METRIC_OVERHEAD),
                 0.8 * measure(meeting, "kmeans:level=agents", METRIC_OVERHEAD));
}

static bool swirl(int agent, int frame, double *x, double *y)
{
    const double radius = 190 * sqrt(scatter(agent, 0));
    const double angle = 2 * M_PI * scatter(agent, 1) + (agent % 2 ? 1.2 : -1.2) * frame / 190;
    *x = 200 + radius * cos(angle);
    *y = 200 + radius * sin(angle);
    return true;
}

Test(lookahead, the_prices_decide_between_halo_and_migration)
{
    trial mixing = {"lookahead", swirl, 1500, 200, 4, {.halo = 1, .migration = 10}, false};
    const run_result cheap = play(mixing);
    mixing.costs = (crowdcut_costs){.halo = 0.001, .migration = 4000};
    const run_result dear = play(mixing);
    cr_expect_lt(10 * dear.value[METRIC_MIGRATIONS], cheap.value[METRIC_MIGRATIONS]);
    cr_expect_lt(2 * cheap.value[METRIC_HALO], dear.value[METRIC_HALO]);
}

Test(lookahead, extreme_prices_still_give_even_loads)
{
    static const crowdcut_costs prices[] = {
        {.call = 1}, {.halo = 0.25}, {.migration = 1e9}, {.sector = 5, .migration = 400}};
    for (size_t p = 0; p < G_N_ELEMENTS(prices); p++) {
        const run_result run = play((trial){"lookahead", swirl, 800, 40, 5, prices[p], false});
        cr_expect_lt(run.value[METRIC_IMBALANCE], 0.1, "prices %zu", p);
    }
}

static bool stream(int agent, int frame, double *x, double *y)
{
    *x = fmod(400 * scatter(agent, 0) + 2 * frame, 400);
    *y = 160 * scatter(agent, 1);
    return true;
}

/* The first cuts run across the long stream, where every agent would cross them. */
Test(lookahead, sector_borders_turn_to_lie_along_a_stream)
{
    const trial flow = {NULL, stream, 3000, 300, 2, COSTS_WALKSIM, true};
    cr_expect_lt(1.5 * measure(flow, "lookahead:level=sectors", METRIC_MIGRATIONS),
                 measure(flow, "static:grid=2x1", METRIC_MIGRATIONS));
    cr_expect_lt(1.5 * measure(flow, "lookahead:level=regions", METRIC_MIGRATIONS),
                 measure(flow, "lammps-rcb", METRIC_MIGRATIONS));
}

static bool arrive_late(int agent, int frame, double *x, double *y)
{
    *x = 400 * scatter(agent, 0);
    *y = 400 * scatter(agent, 1);
    return frame >= (agent == 0 ? 2 : 10);
}

static bool stand(int agent, int frame, double *x, double *y)
{
    return arrive_late(agent, frame + 10, x, y);
}

Test(lookahead, a_crowd_that_appears_late_is_cut_as_well_as_one_that_was_there)
{
    const trial late = {NULL, arrive_late, 4000, 40, 16, COSTS_WALKSIM, false};
    const trial early = {NULL, stand, 4000, 30, 16, COSTS_WALKSIM, false};
    cr_expect_lt(measure(late, "lookahead", METRIC_OVERHEAD),
                 1.3 * measure(early, "lookahead", METRIC_OVERHEAD));
}

/* The east leaves the map first, so ranks that own places run dry one after another. */
static bool leave(int agent, int frame, double *x, double *y)
{
    *x = 400 * scatter(agent, 0) + 1.3 * frame;
    *y = 200 * scatter(agent, 1);
    return *x < 400;
}

Test(lookahead, foresight_pays_where_agents_leave)
{
    const trial exodus = {NULL, leave, 4000, 300, 8, {.halo = 0.025, .migration = 400}, false};
    cr_expect_lt(measure(exodus, "lookahead", METRIC_OVERHEAD),
                 0.9 * measure(exodus, "lookahead:foresight=0", METRIC_OVERHEAD));
}

/* With a view of 6, a straight cut at x = 205 makes three columns shared, and one at an edge two.
 */
static bool stand_wide(int agent, int frame, double *x, double *y)
{
    *x = 10 + 390 * scatter(agent, 0);
    *y = 300 * scatter(agent, 1);
    return frame >= 0;
}

Test(lookahead, the_first_cut_lies_where_fewest_sectors_are_shared)
{
    const run_result run =
        play((trial){"lookahead", stand_wide, 12000, 3, 2, COSTS_WALKSIM, false});
    const double column = 12000.0 / 39;
    cr_expect_lt(run.value[METRIC_HALO], 2.2 * column);
    cr_expect_eq(run.value[METRIC_IMBALANCE], 0);
}

/* Eight blocks round an empty centre, so that every even cut along an axis goes through two. */
static bool march_apart(int agent, int frame, double *x, double *y)
{
    const int block = agent % 8 + (agent % 8 >= 4);
    const int east = block % 3 - 1;
    const int north = block / 3 - 1;
    *x = 190 + east * (80 + 0.9 * frame) + 20 * scatter(agent / 8, 0);
    *y = 190 + north * (80 + 0.9 * frame) + 20 * scatter(agent / 8, 1);
    return true;
}

Test(lookahead, groups_that_stand_apart_get_a_rank_each)
{
    const trial ring = {NULL, march_apart, 800, 100, 8, {.halo = 0.25, .migration = 400}, false};
    cr_expect_eq(measure(ring, "lookahead", METRIC_OVERHEAD), 0);
    cr_expect_eq(measure(ring, "lookahead:level=sectors", METRIC_OVERHEAD), 0);
}

/* The same blocks, each on exactly four sectors, and not quite equal. */
static bool stand_apart(int agent, int frame, double *x, double *y)
{
    march_apart(agent, 0, x, y);
    return frame >= 0 && agent % 97 != 0;
}

Test(lookahead, neighbouring_sectors_are_no_gap_to_cut_through)
{
    const trial ring = {NULL, stand_apart, 1500, 1, 8, COSTS_WALKSIM, false};
    cr_expect_eq(measure(ring, "lookahead:level=sectors", METRIC_HALO), 0);
}

Test(lookahead, ranks_that_share_a_formation_leave_it_alone)
{
    const trial ring = {NULL, march_apart, 800, 100, 32, COSTS_WALKSIM, false};
    cr_expect_eq(measure(ring, "lookahead", METRIC_MIGRATIONS), 0);
}

/* One group crosses the other's trail some 1,500 ticks later, and turns there. */
static bool cross_trails(int agent, int frame, double *x, double *y)
{
    const double east = agent % 2 ? 160 + frame : 200 - fmax(0, frame - 100);
    const double north = agent % 2 ? 200 : 100 + fmin(frame, 100);
    *x = east + 20 * scatter(agent / 2, 0);
    *y = north + 20 * scatter(agent / 2, 1);
    return true;
}

Test(lookahead, sectors_that_a_rank_has_left_go_to_the_next_who_comes)
{
    const trial crossing = {NULL, cross_trails, 400, 180, 2, COSTS_WALKSIM, false};
    cr_expect_eq(measure(crossing, "lookahead:level=sectors", METRIC_MIGRATIONS), 0);
}

/* Two islands out of each other's sight, of which the eastern one is soon deserted. */
static bool desert_an_island(int agent, int frame, double *x, double *y)
{
    *x = 300 * (agent % 2) + 100 * scatter(agent / 2, 0);
    *y = 100 * scatter(agent / 2, 1);
    return agent % 2 == 0 || frame < 10;
}

Test(lookahead, idle_ranks_take_over_compact_pieces)
{
    const trial islands = {NULL, desert_an_island, 4000, 200, 4, COSTS_WALKSIM, false};
    for (int level = 0; level < 2; level++) {
        const char *name = level ? "lookahead" : "lookahead:level=sectors";
        cr_expect_lt(measure(islands, name, METRIC_IMBALANCE), 0.12, "%s", name);
        cr_expect_lt(measure(islands, name, METRIC_HALO), 1100, "%s", name);
    }
}

/* As in a particle dump whose frames are far apart. */
static bool scramble(int agent, int frame, double *x, double *y)
{
    const int place = frame < 20 ? agent : agent * 1237 % 4000;
    *x = 200 * scatter(place, 0);
    *y = 200 * scatter(place, 1);
    return true;
}

Test(lookahead, ranks_that_are_scrambled_get_sorted_again)
{
    const trial mixing = {"lookahead", scramble, 4000, 200, 8, {.halo = 1, .migration = 40}, false};
    const trial calm = {"lookahead", scramble, 4000, 20, 8, mixing.costs, false};
    cr_expect_lt(play(mixing).value[METRIC_HALO], 1.3 * play(calm).value[METRIC_HALO]);
}

Test(lookahead, less_effort_costs_overhead)
{
    const trial mixing = {NULL, swirl, 3000, 200, 16, COSTS_WALKSIM, false};
    cr_expect_lt(1.05 * measure(mixing, "lookahead", METRIC_OVERHEAD),
                 measure(mixing, "lookahead:effort=0.1", METRIC_OVERHEAD));
}

static bool thin_out_at_once(int agent, int frame, double *x, double *y)
{
    return stand(agent, frame, x, y) && (frame == 0 || *x < 200);
}

/* The first plans look too little ahead to move anybody, and the crowd keeps its shape. */
Test(lookahead, an_early_imbalance_in_a_still_crowd_is_repaired)
{
    const trial halved = {NULL, thin_out_at_once, 4000, 300, 8, COSTS_WALKSIM, false};
    cr_expect_lt(measure(halved, "lookahead", METRIC_IMBALANCE), 0.1);
}

/* Eight agents on one spot, among a crowd that stands. */
static bool huddle(int agent, int frame, double *x, double *y)
{
    return stand(agent < 8 ? 0 : agent, frame, x, y);
}

static uint32_t grow_heavy(int agent, int frame)
{
    return agent < 8 && frame >= 10 ? 1000 : 1;
}

Test(lookahead, heavy_neighbours_are_spread_over_the_ranks)
{
    const trial laden = {NULL, huddle, 3000, 200, 8, COSTS_WALKSIM, false, grow_heavy};
    cr_expect_lt(measure(laden, "lookahead", METRIC_IMBALANCE), 0.1);
}

/* A block is slowly drawn out to a ribbon, and so are the parts that it was cut into. */
static bool stretch(int agent, int frame, double *x, double *y)
{
    const double factor = 1 + 3 * fmin(1, frame / 100.0);
    *x = 99 * scatter(agent, 0) * factor;
    *y = 240 * scatter(agent, 1) / factor + 2 + 2 * sin(frame / 9.0 + agent);
    return true;
}

Test(lookahead, a_layout_that_a_flow_has_drawn_out_is_replaced)
{
    const crowdcut_costs faint = {.halo = 0.05, .migration = 400};
    const double before =
        play((trial){"lookahead", stretch, 3000, 500, 2, faint}).value[METRIC_HALO];
    const double overall =
        play((trial){"lookahead", stretch, 3000, 3000, 2, faint}).value[METRIC_HALO];
    cr_expect_lt(overall, 0.7 * before);
}

static const crowdcut_costs PLAIN = {.halo = 0.25, .migration = 400};

/* One cluster lies across the seam, and the other in the middle. */
static bool straddle(int agent, int frame, double *x, double *y)
{
    *x = fmod((agent % 2 ? 360 : 160) + 80 * scatter(agent / 2, 0), 400);
    *y = 60 * scatter(agent / 2, 1);
    return frame >= 0;
}

Test(lookahead, a_cluster_across_a_periodic_seam_is_one)
{
    const trial drops = {NULL, straddle, 800, 10, 2, PLAIN, true};
    cr_expect_eq(measure(drops, "lookahead", METRIC_OVERHEAD), 0);
    cr_expect_eq(measure(drops, "lookahead:level=sectors", METRIC_OVERHEAD), 0);
}

/* Each of six ranks can have exactly 12,000, but hardly with parts in one piece. */
static uint32_t weigh_widely(int agent, int frame)
{
    (void)frame;
    return agent < 3 ? 12000 : agent < 9 ? 4000 : agent < 21 ? 900 : 10;
}

Test(lookahead, very_unequal_weights_are_packed)
{
    const trial laden = {NULL, stand, 141, 5, 6, PLAIN, false, weigh_widely};
    cr_expect_eq(measure(laden, "lookahead", METRIC_IMBALANCE), 0);
}

/* A liquid: everybody wanders about a place, so whatever a migration gains is soon lost. */
static bool wander(int agent, int frame, double *x, double *y)
{
    *x = 40 + 100 * scatter(agent, 0) + 12 * sin(frame / (3.0 + agent % 7) + agent);
    *y = 40 + 100 * scatter(agent, 1) + 12 * cos(frame / (3.0 + agent % 5) + 2 * agent);
    return true;
}

Test(lookahead, where_bets_cannot_pay_it_loses_little_to_its_first_partition)
{
    for (crowdcut_level level = 0; level < CROWDCUT_LEVEL_COUNT; level++)
        for (int frames = 8; frames <= 128; frames *= 4) {
            const trial liquid = {NULL, wander, 1500, frames, 12, PLAIN, false};
            g_autofree char *name = g_strconcat("lookahead:level=", level_name(level), NULL);
            g_autofree char *once = g_strconcat(name, ":every=1000", NULL);
            cr_expect_lt(measure(liquid, name, METRIC_OVERHEAD),
                         1.05 * measure(liquid, once, METRIC_OVERHEAD), "%s, %d frames", name,
                         frames);
        }
}

Test(lookahead, ranks_stay_idle_where_messages_cost_more_than_they_gain)
{
    const trial chatty = {NULL, stand, 400, 3, 16, {.message = 1000}, false};
    cr_expect_eq(measure(chatty, "lookahead", METRIC_EMPTY_RANKS), 15);
    cr_expect_eq(measure(chatty, "lookahead:level=sectors", METRIC_EMPTY_RANKS), 15);
}

Test(lookahead, dear_calls_are_rare)
{
    for (crowdcut_level level = 0; level < CROWDCUT_LEVEL_COUNT; level++) {
        trial mixing = {NULL, swirl, 600, 100, 4, PLAIN, false};
        g_autofree char *name = g_strconcat("lookahead:level=", level_name(level), NULL);
        const double free_calls = measure(mixing, name, METRIC_CALLS);
        mixing.costs.call = 3000;
        cr_expect_lt(4 * measure(mixing, name, METRIC_CALLS), free_calls, "%s", name);
    }
}

Test(lookahead, dear_work_is_not_spent_ever_more_freely)
{
    trial exodus = {"lookahead:level=sectors", leave, 1000, 200, 32, PLAIN, false};
    exodus.costs.operation = 0.016;
    const run_result run = play(exodus);
    cr_expect_lt(run.value[METRIC_OVERHEAD_CALL], run.value[METRIC_OVERHEAD] / 2);
}

/* Half of the agents stand in an eighth of the world. */
static bool crowd_the_west(int agent, int frame, double *x, double *y)
{
    *x = agent % 2 ? 25 * scatter(agent / 2, 0) : 25 + 175 * scatter(agent / 2, 0);
    *y = 100 * scatter(agent / 2, 1);
    return frame >= 0;
}

Test(lookahead, work_follows_pairs_where_those_have_a_price)
{
    const trial dense = {NULL, crowd_the_west, 3000, 2, 4, {.pair = 1}, false};
    cr_expect_lt(measure(dense, "lookahead:level=regions", METRIC_OVERHEAD), 0.1);
    cr_expect_gt(measure(dense, "lammps-rcb", METRIC_OVERHEAD), 0.5);
}
