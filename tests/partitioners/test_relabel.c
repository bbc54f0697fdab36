#include <criterion/criterion.h>

#include "partitioners/algorithms/shared/random.h"
#include "partitioners/calls/relabel.h"

enum { MOST_RANKS = 7, MOST_ITEMS = 40 };

/* The most agents that parts `part` and up can keep with the ranks not in the mask `taken`. */
static int64_t best_by_trying_all(int64_t shared[][MOST_RANKS], int ranks, int part, unsigned taken)
{
    int64_t best = 0;
    for (int rank = 0; part < ranks && rank < ranks; rank++) {
        if (taken >> rank & 1)
            continue;
        const int64_t kept =
            shared[part][rank] + best_by_trying_all(shared, ranks, part + 1, taken | 1U << rank);
        best = kept > best ? kept : best;
    }
    return best;
}

Test(relabel, keeps_as_many_agents_as_the_best_permutation)
{
    for (uint64_t seed = 0; seed < 3000; seed++) {
        uint64_t random = seed;
        const int ranks = 1 + random_below(&random, MOST_RANKS);
        const int count = random_below(&random, MOST_ITEMS + 1);
        int previous[MOST_ITEMS], part[MOST_ITEMS], owner[MOST_ITEMS];
        int64_t agents[MOST_ITEMS], shared[MOST_RANKS][MOST_RANKS] = {0};
        for (int i = 0; i < count; i++) {
            previous[i] = random_below(&random, ranks + 1) - 1;
            owner[i] = part[i] = random_below(&random, ranks);
            agents[i] = random_below(&random, seed % 2 ? 3 : 1000000);
            if (previous[i] != CROWDCUT_NONE)
                shared[part[i]][previous[i]] += agents[i];
        }
        const crowdcut_items items = {.count = count, .agents = agents, .previous = previous};
        cr_assert_eq(relabel(&items, ranks, owner, NULL), CROWDCUT_OK);

        int64_t kept = 0;
        bool is_renaming = true;
        for (int i = 0; i < count; i++) {
            kept += owner[i] == previous[i] ? agents[i] : 0;
            is_renaming &= owner[i] >= 0 && owner[i] < ranks;
            for (int j = 0; j < i; j++)
                is_renaming &= (owner[i] == owner[j]) == (part[i] == part[j]);
        }
        cr_assert(is_renaming, "seed %lu", seed);
        cr_assert_eq(kept, best_by_trying_all(shared, ranks, 0, 0), "seed %lu", seed);
    }
}

Test(relabel, leaves_a_first_partition_alone_and_keeps_empty_sectors_in_place)
{
    const int64_t agents[] = {0, 0, 0};
    const int none[] = {CROWDCUT_NONE, CROWDCUT_NONE, CROWDCUT_NONE};
    const int parts[] = {2, 0, 3};
    const int before[] = {1, 3, 0};
    int owner[] = {2, 0, 3};
    relabel(&(crowdcut_items){.count = 3, .agents = agents, .previous = none}, 4, owner, NULL);
    cr_assert_arr_eq(owner, parts, sizeof owner);
    relabel(&(crowdcut_items){.count = 3, .agents = agents, .previous = before}, 4, owner, NULL);
    cr_assert_arr_eq(owner, before, sizeof owner);
}

Test(relabel, undoes_a_renaming_of_the_most_ranks)
{
    enum { RANKS = CROWDCUT_MAX_RANKS, ITEMS = 20 * RANKS };
    static int previous[ITEMS], owner[ITEMS];
    static int64_t agents[ITEMS];
    for (int i = 0; i < ITEMS; i++) {
        previous[i] = i / 20;
        owner[i] = (i + 9) / 20 * 1237 % RANKS;
        agents[i] = 1;
    }
    const crowdcut_items items = {.count = ITEMS, .agents = agents, .previous = previous};
    cr_assert_eq(relabel(&items, RANKS, owner, NULL), CROWDCUT_OK);
    int kept = 0;
    for (int i = 0; i < ITEMS; i++)
        kept += owner[i] == previous[i];
    cr_assert_eq(kept, 11 * RANKS);
}
