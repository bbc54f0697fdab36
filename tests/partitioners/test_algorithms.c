/* What sets each algorithm apart, on worlds small enough to work out by hand. */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "tests/support/picture.h"

Test(kmeans, finds_two_clusters_however_uneven_and_shares_out_the_gap)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        g_autoptr(crowdcut_partitioner) p = partitioner_for("kmeans", 2, open_world(10, 1), seed);
        cr_assert_str_eq(picture_parts(p, "99......11"), "aaaaabbbbb", "seed %lu", seed);
    }
}

Test(kmeans, settles_with_every_agent_at_its_nearest_centre)
{
    enum { RANKS = 50, AGENTS = 3000 };
    g_autoptr(swarm) crowd = swarm_create(open_world(30, 20), AGENTS, 1, 1);
    g_autoptr(crowdcut_partitioner) p =
        partitioner_for("kmeans:level=agents:start_rounds=10000", RANKS, crowd->world, 1);
    const int *rank = partitioner_assign(p, &crowd->agents).rank;
    double x[RANKS] = {0}, y[RANKS] = {0}, count[RANKS] = {0};
    for (int i = 0; i < AGENTS; i++)
        x[rank[i]] += crowd->x[i], y[rank[i]] += crowd->y[i], count[rank[i]]++;
    for (int i = 0; i < AGENTS; i++) {
        double distance[RANKS];
        double least = INFINITY;
        for (int r = 0; r < RANKS; r++) {
            distance[r] = hypot(crowd->x[i] - x[r] / count[r], crowd->y[i] - y[r] / count[r]);
            least = fmin(least, distance[r]);
        }
        cr_assert_leq(distance[rank[i]], least + 0.01, "agent %d", i);
    }
}

Test(qhull, a_light_rank_takes_the_nearest_sectors_until_within_the_threshold)
{
    g_autoptr(crowdcut_partitioner) p = partitioner_for("qhull", 2, open_world(10, 1), 1);
    cr_assert_str_eq(picture_parts(p, "99......99"), "aaaaabbbbb");
    cr_assert_str_eq(picture_parts(p, "999......9"), "aabbbbbbbb");
    cr_assert_str_eq(picture_parts(p, "98.....99."), "aabbbbbbbb", "its fair share already");
}

Test(qhull, sways_to_and_fro_where_no_balance_exists)
{
    g_autoptr(crowdcut_partitioner) p = partitioner_for("qhull", 2, open_world(3, 1), 1);
    picture_parts(p, "9.9");
    g_autofree char *first = g_strdup(picture_parts(p, "999"));
    cr_assert_str_neq(picture_parts(p, "999"), first);
    cr_assert_str_eq(picture_parts(p, "999"), first);
}

/* With ten ticks to a frame, the edges weigh only the present picture. */
static crowdcut_partitioner *two_ranks_in_a_row(const char *choice, int sectors)
{
    const crowdcut_config config = {choice, .ranks = 2, .seed = 1, .ticks_per_frame = 10,
                                    .world = open_world(sectors, 1)};
    crowdcut_partitioner *self = NULL;
    cr_assert_eq(crowdcut_partitioner_create(&config, &self, NULL), CROWDCUT_OK);
    return self;
}

Test(peschlow, lowers_communication_and_levels_load_in_turns)
{
    g_autoptr(crowdcut_partitioner) p = two_ranks_in_a_row("peschlow:slack=0.5", 10);
    cr_assert_str_eq(picture_parts(p, "99......99"), "aaaaabbbbb");
    cr_assert_str_eq(picture_parts(p, "9.9.9.9..."), "aaaaabbbbb", "nothing is cut");
    cr_assert_str_eq(picture_parts(p, "9.9.9.9..."), "abbbbaaaaa", "levelled, though torn");
}

Test(peschlow, moves_a_sector_to_the_rank_it_is_tied_to_and_never_both_ways)
{
    g_autoptr(crowdcut_partitioner) p =
        partitioner_for("peschlow:slack=0.5", 2, open_world(10, 1), 1);
    picture_parts(p, "99......99");
    cr_assert_str_eq(picture_parts(p, "9...11...9"), "aaaabbbbbb");
}

Test(hybrid, levels_in_every_call_and_stays_in_one_piece)
{
    g_autoptr(crowdcut_partitioner) p = partitioner_for("hybrid", 2, open_world(10, 1), 1);
    cr_assert_str_eq(picture_parts(p, "1111111111"), "aaaaabbbbb");
    cr_assert_str_eq(picture_parts(p, "9.9.9.9..."), "aaaabbbbbb");
    cr_assert_str_eq(picture_parts(p, "9.9......."), "aabbbbbbbb");
}

Test(hybrid, passes_over_a_marginal_gain)
{
    const char *choices[] = {"hybrid:slack=1:tolerance=1:margin=0",
                             "hybrid:slack=1:tolerance=1:margin=0.25"};
    const char *expected[] = {"aabbbb", "aaabbb"};
    for (int i = 0; i < 2; i++) {
        g_autoptr(crowdcut_partitioner) p = two_ranks_in_a_row(choices[i], 6);
        cr_assert_str_eq(picture_parts(p, "111111"), "aaabbb");
        cr_assert_str_eq(picture_parts(p, "986998"), expected[i]);
    }
}

Test(bisection, grows_the_lighter_half_from_the_far_ends_of_the_heaviest_part)
{
    g_autoptr(crowdcut_partitioner) p =
        partitioner_for("bisection:balance=1", 4, open_world(9, 1), 1);
    cr_assert_str_eq(picture_parts(p, "422111122"), "abbccccdd");
}

/* The loads are even, but the parts cost 7.3 and 5.7. The move would make that 5.2 and 6.4 in the
 * first picture, and 5.2 and 7 in the second. */
Test(bisection, gives_a_sector_away_only_if_the_parts_costs_come_nearer)
{
    const char *pictures[] = {"82192.", "55192."};
    const char *expected[] = {"aabbbb", "aaabbb"};
    for (int i = 0; i < 2; i++) {
        g_autoptr(crowdcut_partitioner) p = two_ranks_in_a_row("bisection", 6);
        cr_assert_str_eq(picture_parts(p, "111111"), "aaabbb");
        cr_assert_str_eq(picture_parts(p, pictures[i]), expected[i]);
    }
}

Test(bisection, with_one_sum_accepts_uneven_load_for_a_cheaper_cut)
{
    const char *choices[] = {"bisection:sum=1:balance=0.2", "bisection:sum=1:balance=1"};
    const char *expected[] = {"aabbbb", "aaabbb"};
    for (int i = 0; i < 2; i++) {
        g_autoptr(crowdcut_partitioner) p = partitioner_for(choices[i], 2, open_world(6, 1), 1);
        cr_assert_str_eq(picture_parts(p, "111111"), "aaabbb");
        cr_assert_str_eq(picture_parts(p, "9.1911"), expected[i]);
    }
}

Test(kdtree, splits_a_heavy_leaf_only_if_two_light_siblings_can_merge)
{
    g_autoptr(crowdcut_partitioner) p = partitioner_for("kdtree", 4, open_world(4, 4), 1);
    cr_assert_str_eq(picture_parts(p, "1111 1111 1111 1111"), "aabb aabb ccdd ccdd");
    cr_assert_str_eq(picture_parts(p, "4422 4422 2222 2222"), "aabb aabb ccdd ccdd");
    cr_assert_str_eq(picture_parts(p, "4411 4411 2211 2211"), "abcc abcc ddcc ddcc");
}

Test(takahashi, only_swaps_and_so_sorts_a_shuffled_crowd_at_constant_counts)
{
    enum { AGENTS = 36 };
    g_autoptr(crowdcut_partitioner) p =
        partitioner_for("takahashi:shuffle=1:swaps=2", 2, open_world(6, 1), 3);
    int mixed_in_call[20];
    for (int call = 0; call < 20; call++) {
        const int *rank = picture_assign(p, "99..99").rank;
        int on_rank_1[2] = {0};
        for (int i = 0; i < AGENTS; i++)
            on_rank_1[i >= AGENTS / 2] += rank[i];
        cr_assert_eq(on_rank_1[0] + on_rank_1[1], AGENTS / 2);
        mixed_in_call[call] = MIN(on_rank_1[0], on_rank_1[1]);
    }
    cr_assert_gt(mixed_in_call[0], 4);
    cr_assert_geq(mixed_in_call[1], mixed_in_call[0] - 2);
    cr_assert_eq(mixed_in_call[19], 0);
}

Test(takahashi, leaves_agents_on_one_spot_alone_since_no_swap_gains)
{
    g_autoptr(swarm) crowd = swarm_create(open_world(3, 3), 60, 0, 1);
    g_autoptr(crowdcut_partitioner) p = partitioner_for("takahashi", 6, crowd->world, 1);
    for (int call = 0; call < 5; call++)
        cr_assert_eq(partitioner_assign(p, &crowd->agents).move_count, 0);
}

Test(fixed, static_makes_the_squarest_blocks_and_keeps_them)
{
    g_autoptr(crowdcut_partitioner) p = partitioner_for("static", 6, open_world(6, 4), 1);
    const char *blocks = "aabbcc aabbcc ddeeff ddeeff";
    cr_assert_str_eq(picture_parts(p, "9..... ...... ...... ......"), blocks);
    cr_assert_str_eq(picture_parts(p, "...... ...... ...... ..9999"), blocks);
}

Test(starts, are_made_again_until_there_is_something_for_every_rank)
{
    const char *choices[] = {"kmeans", "qhull", "peschlow", "bisection", "hybrid", "kdtree"};
    for (size_t c = 0; c < G_N_ELEMENTS(choices); c++) {
        g_autoptr(crowdcut_partitioner) p = partitioner_for(choices[c], 3, open_world(5, 1), 1);
        picture_parts(p, ".....");
        picture_parts(p, "1....");
        const char *parts = picture_parts(p, "1.1.1");
        cr_expect(parts[0] == 'a' && parts[2] == 'b' && parts[4] == 'c', "%s: %s", choices[c],
                  parts);
    }
}
