/* What the library does round any algorithm, seen through the interface for simulators. */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "partitioners/crowdcut.h"

static const int *wanted;
static int calls;
static int64_t arrivals_in_1_from_0, seers_of_1_in_0, recent[3];

static int64_t entry(const crowdcut_rows *rows, int row, int sector)
{
    for (int e = rows->start[row]; e < rows->start[row + 1]; e++)
        if (rows->sector[e] == sector)
            return rows->agents[e];
    return 0;
}

static crowdcut_status obey(void *state, const crowdcut_call *call, int *owner, crowdcut_error *err)
{
    (void)state, (void)err;
    calls++;
    if (call->census) {
        arrivals_in_1_from_0 = entry(&call->census->arrivals, 1, 0);
        seers_of_1_in_0 = entry(&call->census->sees, 0, 1);
        memcpy(recent, call->census->recent, sizeof recent);
    }
    memcpy(owner, wanted, (size_t)call->items.count * sizeof *owner);
    return CROWDCUT_OK;
}

static const crowdcut_partitioner_type obedient = {.abi_version = CROWDCUT_ABI_VERSION,
                                                   .name = "obedient",
                                                   .interval_ticks = {50, 50},
                                                   .assign = obey};

static crowdcut_partitioner *subject;

/* Five sectors of side 10 in a row. */
static void create(const char *text, double ticks_per_frame)
{
    const crowdcut_config config = {text, &obedient, .ranks = 4, .ticks_per_frame = ticks_per_frame,
                                    .world = {.x1 = 50, .y1 = 10, .sector_size = 10, .view = 2}};
    crowdcut_error err;
    cr_assert_eq(crowdcut_partitioner_create(&config, &subject, &err), CROWDCUT_OK, "%s",
                 err.message);
}

static void destroy(void)
{
    crowdcut_partitioner_destroy(subject);
}

TestSuite(rules, .fini = destroy);

static const double middle[] = {5, 5, 5, 5, 5, 5, 5, 5, 5};

static crowdcut_assignment assign(size_t count, const uint64_t *id, const double *x)
{
    crowdcut_assignment out;
    crowdcut_error err;
    cr_assert_eq(crowdcut_partitioner_assign(subject, &(crowdcut_agents){count, id, x, .y = middle},
                                             &out, &err),
                 CROWDCUT_OK, "%s", err.message);
    return out;
}

Test(rules, the_default_interval_is_rounded_to_frames)
{
    create("obedient", 20);
    wanted = (const int[]){0, 0, 0, 0, 0};
    for (int frame = 0; frame < 7; frame++)
        assign(1, NULL, middle);
    cr_expect_eq(calls, 3, "frames 0, 3 and 6");
}

Test(rules, a_trigger_calls_only_above_its_imbalance)
{
    create("obedient:every=1:trigger=1", 1);
    wanted = (const int[]){0, 1, 2, 3, 3};
    assign(4, NULL, (const double[]){5, 15, 25, 35});
    assign(4, NULL, (const double[]){5, 5, 25, 35});
    cr_expect_eq(calls, 1, "an imbalance of exactly 1 does not exceed it");
    assign(4, NULL, (const double[]){5, 5, 5, 35});
    cr_expect_eq(calls, 2);
}

Test(rules, newcomers_follow_the_majority_at_the_last_call)
{
    create("obedient:level=agents", 1);
    wanted = (const int[]){1, 2, 2, 3, 1};
    assign(5, NULL, (const double[]){5, 5, 5, 45, 45});
    const crowdcut_assignment next =
        assign(9, NULL, (const double[]){45, 45, 45, 45, 45, 5, 25, 35, 45});
    cr_expect_arr_eq(next.rank, ((const int[]){1, 2, 2, 3, 1, 2, 2, 1, 1}), 9 * sizeof(int));
    cr_expect_eq(next.move_count, 0);
}

Test(rules, an_agent_that_returns_is_a_newcomer)
{
    create("obedient:level=agents", 1);
    wanted = (const int[]){1, 3};
    assign(2, NULL, (const double[]){5, 45});
    assign(1, NULL, (const double[]){5});
    const crowdcut_assignment next = assign(2, NULL, (const double[]){5, 5});
    cr_expect_eq(next.rank[1], 1);
    cr_expect_eq(next.move_count, 0);
}

Test(rules, newcomers_to_an_empty_world_go_to_rank_0)
{
    create("obedient:level=agents", 1);
    wanted = (const int[]){3};
    assign(0, NULL, NULL);
    cr_expect_eq(assign(1, NULL, middle).rank[0], 0);
}

Test(rules, moves_name_the_callers_own_indices)
{
    create("obedient", 1);
    wanted = (const int[]){0, 1, 2, 3, 3};
    assign(3, (const uint64_t[]){UINT64_MAX, 7, 1ULL << 40}, (const double[]){5, 15, 25});
    const crowdcut_assignment next =
        assign(3, (const uint64_t[]){1ULL << 40, UINT64_MAX, 7}, (const double[]){1e300, 5, 15});
    cr_expect_arr_eq(next.rank, ((const int[]){3, 0, 1}), 3 * sizeof(int));
    cr_assert_eq(next.move_count, 1);
    cr_expect(next.moves[0].agent == 0 && next.moves[0].from == 2 && next.moves[0].to == 3);
    cr_expect_arr_eq(next.cell_owner, wanted, 5 * sizeof(int));
}

Test(rules, the_census_counts_sight_and_arrivals_since_the_last_call)
{
    create("obedient:every=2", 1);
    wanted = (const int[]){0, 0, 0, 0, 0};
    assign(4, NULL, (const double[]){8, 8.001, 9, 9});
    cr_expect_eq(seers_of_1_in_0, 3, "a sector exactly the view away is out of sight");
    assign(4, NULL, (const double[]){8, 8.001, 10, 9});
    assign(4, NULL, (const double[]){8, 8.001, 11, 12});
    cr_expect_eq(arrivals_in_1_from_0, 2);
    assign(4, NULL, (const double[]){8, 8.001, 11, 12});
    assign(4, NULL, (const double[]){8, 8.001, 11, 12});
    cr_expect_eq(arrivals_in_1_from_0, 0);
}

Test(rules, a_bad_frame_is_refused_and_does_no_harm)
{
    create("obedient", 1);
    wanted = (const int[]){2, 2, 2, 2, 2};
    const crowdcut_agents bad[] = {
        {2, (const uint64_t[]){4, 4}, middle, .y = middle},
        {2, NULL, (const double[]){1, NAN}, .y = middle},
        {2, NULL, middle, .y = (const double[]){INFINITY, 1}},
        {1, NULL, middle, middle, (const uint32_t[]){UINT32_MAX}},
        {.count = 1},
    };
    for (size_t b = 0; b < sizeof bad / sizeof *bad; b++) {
        crowdcut_assignment out;
        cr_expect_eq(crowdcut_partitioner_assign(subject, &bad[b], &out, NULL), CROWDCUT_ERR_INPUT,
                     "case %zu", b);
    }
    cr_expect_eq(assign(1, NULL, middle).rank[0], 2);
}

Test(rules, the_census_sums_each_sectors_agents_over_the_last_ten_ticks)
{
    create("obedient:every=1", 3);
    wanted = (const int[]){0, 0, 0, 0, 0};
    const uint64_t id[] = {1, 2};
    static const struct {
        size_t count;
        double x[2];
        int64_t recent[3];
    } frames[] = {{1, {5}, {10, 0, 0}},    {1, {15}, {7, 3, 0}},  {2, {25, 5}, {7, 3, 3}},
                  {2, {25, 5}, {7, 3, 6}}, {1, {25}, {6, 1, 9}},  {1, {25}, {4, 0, 10}},
                  {1, {25}, {1, 0, 10}},   {1, {25}, {0, 0, 10}}, {1, {15}, {0, 3, 7}}};
    for (size_t f = 0; f < sizeof frames / sizeof *frames; f++) {
        assign(frames[f].count, id, frames[f].x);
        cr_expect_arr_eq(recent, frames[f].recent, sizeof recent, "frame %zu", f);
    }
}
