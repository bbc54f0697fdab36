/* The partitioner that replays ranks chosen elsewhere. */
#include <criterion/criterion.h>

#include "scenarios/given.h"
#include "scenarios/traces/text/span.h"
#include "tests/support/scratch.h"

/* The ranks of the ids 4 and "bus" in one frame, on 3 ranks, or the message of the failure. */
static void expect_given(const char *file, const int *recorded, int64_t frame_index,
                         const char *expected)
{
    const crowdcut_setup setup = {CROWDCUT_LEVEL_AGENTS, .ranks = 3,
                                  .params = (const double[CROWDCUT_MAX_PARAMS]){0},
                                  .path = file ? scratch_write("ranks.csv", file) : ""};
    const uint64_t id[] = {4, span_id(span_of("bus"), '.')};
    const crowdcut_call call = {&setup, .frame = frame_index,
                                .items = {2, id, .recorded = recorded}};
    g_autofree void *state = g_malloc0(given_type.state_size);
    int owner[2] = {0};
    crowdcut_error err;
    if (given_type.start(state, &setup, &err) == CROWDCUT_OK &&
        given_type.assign(state, &call, owner, &err) == CROWDCUT_OK)
        g_snprintf(err.message, sizeof err.message, "ranks %d and %d", owner[0], owner[1]);
    given_type.stop(state);
    cr_expect(strstr(err.message, expected), "expected '%s' in '%s'", expected, err.message);
}

Test(given, replays_the_ranks_in_a_trace)
{
    expect_given(NULL, (int[]){2, 1}, 0, "ranks 2 and 1");
    expect_given(NULL, (int[]){3, 1}, 5,
                 "puts id 4 on rank 3 in frame 5, but ranks run from 0 to 2");
    expect_given(NULL, (int[]){CROWDCUT_NONE, 1}, 5, "no rank for id 4 in frame 5");
    expect_given(NULL, NULL, 0, "given:file=");
}

Test(given, replays_a_file_in_any_order_and_prefers_it)
{
    const char *file = "Rank;Frame;ID\n2;1;bus\n0;0;4\n1;1;4\n1;0;bus\n0;1;gone\n0;2;4\n";
    expect_given(file, NULL, 0, "ranks 0 and 1");
    expect_given(file, (int[]){0, 0}, 1, "ranks 1 and 2");
    expect_given(file, NULL, 2, "no rank for id bus in frame 2");
    expect_given(file, NULL, 3, "no rank for id 4 in frame 3");
    expect_given("frame,id,rank\n0,4,0\n0,4,1\n", NULL, 0,
                 "duplicate id 4 in frame 0, on lines 2 and 3");
    expect_given("frame,id,rank\n0,4,-1\n", NULL, 0, "line 2: rank is '-1'");
    expect_given("frame,id,x,y\n0,4,1,1\n", NULL, 0, "no column for rank");
}
