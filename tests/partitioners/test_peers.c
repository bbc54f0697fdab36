/* The adapters to METIS, Scotch and Zoltan, and the traps of those libraries. */
#include <criterion/criterion.h>
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "partitioners/registry.h"
#include "tests/support/picture.h"

enum { RANKS = 8, AGENTS = 20000 };

static const char *const peers[] = {
    "metis",       "metis:recursive=1",       "scotch",     "zoltan-phg",
    "zoltan-rcb",  "zoltan-rcb:level=agents", "zoltan-rib", "zoltan-rib:level=agents",
    "zoltan-hsfc", "zoltan-hsfc:level=agents"};

static bool is_built(const char *choice)
{
    g_autofree char *name = g_strndup(choice, strcspn(choice, ":"));
    return !registry_missing_package(name);
}

static void require(const char *name)
{
    if (!is_built(name))
        cr_skip_test("%s is not in this build", name);
}

TestSuite(peers, .init = start_lone_mpi);

Test(peers, balance_weights_in_compact_parts_and_leave_a_still_crowd_nearly_alone)
{
    g_autoptr(swarm) crowd = swarm_create(open_world(60, 50), AGENTS, 0.8, 1);
    static uint32_t weight[AGENTS];
    for (int i = 0; i < AGENTS; i++)
        weight[i] = crowd->x[i] < 200 ? 1000000 : 250000;
    crowd->agents.weight = weight;
    for (size_t c = 0; c < G_N_ELEMENTS(peers); c++) {
        if (!is_built(peers[c]))
            continue;
        const char *choice = peers[c];
        g_autoptr(crowdcut_partitioner) p = partitioner_for(choice, RANKS, crowd->world, 1);
        const int *rank = partitioner_assign(p, &crowd->agents).rank;
        double load[RANKS] = {0}, total = 0;
        int last_in_cell[60][50] = {0}, strangers = 0;
        for (int i = 0; i < AGENTS; i++) {
            load[rank[i]] += weight[i], total += weight[i];
            int *last = &last_in_cell[(int)crowd->x[i] / 20][(int)crowd->y[i] / 20];
            strangers += *last && *last != rank[i] + 1;
            *last = rank[i] + 1;
        }
        for (int r = 0; r < RANKS; r++)
            cr_expect_leq(load[r], 1.12 * total / RANKS, "%s", choice);
        cr_expect_lt(strangers, AGENTS / 10, "%s: %d", choice, strangers);
        cr_expect_lt(partitioner_assign(p, &crowd->agents).move_count, AGENTS / 20, "%s", choice);
    }
}

static size_t moves_at_price(const char *choice, double migration)
{
    g_autoptr(swarm) crowd = swarm_create(open_world(30, 30), AGENTS / 4, 0.5, 1);
    const crowdcut_config config = {choice, .ranks = RANKS, .world = crowd->world,
                                    .costs = &(crowdcut_costs){.halo = 1, .migration = migration}};
    g_autoptr(crowdcut_partitioner) p = NULL;
    cr_assert_eq(crowdcut_partitioner_create(&config, &p, NULL), CROWDCUT_OK);
    size_t moves = 0;
    for (int frame = 0; frame < 20; frame++) {
        swarm_step(crowd, 1);
        moves += partitioner_assign(p, &crowd->agents).move_count;
    }
    return moves;
}

Test(peers, repartitioners_move_less_when_migration_is_dear)
{
    const char *choices[] = {"scotch:every=1", "zoltan-phg:every=1"};
    for (size_t c = 0; c < G_N_ELEMENTS(choices); c++)
        if (is_built(choices[c]))
            cr_expect_lt(2 * moves_at_price(choices[c], 1e5), moves_at_price(choices[c], 0), "%s",
                         choices[c]);
}

Test(peers, rcb_keeps_its_directions_unless_told_otherwise)
{
    require("zoltan-rcb");
    for (int lock = 0; lock < 2; lock++) {
        g_autofree char *choice = g_strdup_printf("zoltan-rcb:level=agents:lock=%d", lock);
        g_autoptr(crowdcut_partitioner) p = partitioner_for(choice, 2, open_world(4, 4), 1);
        picture_assign(p, "1..1 1..1 .... ....");
        const int *rank = picture_assign(p, "11.. .... .... 11..").rank;
        cr_expect_eq(rank[0] == rank[2], lock);
    }
}

Test(peers, rcb_chooses_its_directions_again_once_the_crowd_has_grown)
{
    require("zoltan-rcb");
    g_autoptr(crowdcut_partitioner) p =
        partitioner_for("zoltan-rcb:level=agents", 2, open_world(4, 4), 1);
    picture_assign(p, "1..1 .... .... ....");
    const int *rank = picture_assign(p, "22.. .... .... 22..").rank;
    cr_expect(rank[0] == rank[2] && rank[0] != rank[4]);
}

Test(peers, the_hilbert_curve_cuts_a_queue_across)
{
    require("zoltan-hsfc");
    enum { QUEUE = 200, PARTS = 5 };
    const double sways[] = {0, 0.01, 1};
    for (size_t s = 0; s < G_N_ELEMENTS(sways); s++) {
        g_autoptr(swarm) crowd = swarm_create(open_world(3, 20), QUEUE, 0, 1);
        for (int i = 0; i < QUEUE; i++) {
            crowd->x[i] += sways[s] * crowd->dx[i];
            crowd->y[i] = i;
        }
        g_autoptr(crowdcut_partitioner) p =
            partitioner_for("zoltan-hsfc:level=agents", PARTS, crowd->world, 1);
        const int *rank = partitioner_assign(p, &crowd->agents).rank;
        int borders = 0;
        for (int i = 1; i < QUEUE; i++)
            borders += rank[i] != rank[i - 1];
        cr_expect_eq(borders, PARTS - 1, "sway %g: %d borders", sways[s], borders);
    }
}

Test(peers, zoltan_can_be_destroyed_after_mpi_has_ended)
{
    require("zoltan-rcb");
    overlook_leaks(true); /* Zoltan's handle can no longer be freed then */
    g_autoptr(crowdcut_partitioner) p = partitioner_for("zoltan-rcb", 2, open_world(2, 1), 1);
    cr_assert_str_eq(picture_parts(p, "11"), "ab");
    overlook_leaks(false);
    MPI_Finalize();
}

Test(without_mpi, zoltan_says_what_it_needs)
{
    require("zoltan-rcb");
    const crowdcut_config config = {"zoltan-rcb", .ranks = 2, .world = open_world(2, 1)};
    crowdcut_partitioner *p = NULL;
    crowdcut_error err;
    cr_assert_eq(crowdcut_partitioner_create(&config, &p, &err), CROWDCUT_ERR_SYSTEM);
    cr_assert_not_null(strstr(err.message, "MPI_Init"), "%s", err.message);
}

Test(metis, gives_a_dominant_sector_its_own_rank_and_shares_out_the_rest)
{
    g_autoptr(crowdcut_partitioner) p = partitioner_for("metis", 4, open_world(7, 1), 1);
    cr_assert_str_eq(picture_parts(p, "9111111"), "abbccdd");
}

static void ignore_signal(int number)
{
    (void)number;
}

Test(metis, leaves_the_programs_generator_and_signal_handlers_alone)
{
    srand(7);
    const int next_number = rand();
    srand(7);
    struct sigaction action = {.sa_handler = ignore_signal, .sa_flags = SA_RESTART};
    sigaction(SIGTERM, &action, NULL);

    g_autoptr(crowdcut_partitioner) p = partitioner_for("metis", 2, open_world(4, 1), 1);
    cr_assert_str_eq(picture_parts(p, "1111"), "aabb");

    cr_expect_eq(rand(), next_number);
    sigaction(SIGTERM, NULL, &action);
    cr_expect_eq(action.sa_flags & (SA_RESTART | SA_RESETHAND), SA_RESTART);
}
