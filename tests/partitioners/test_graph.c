/* The library on a sector graph from its caller. */
#include <criterion/criterion.h>
#include <math.h>

#include "tests/support/graphs.h"
#include "tests/support/swarm.h"

/* Three roads in a row, 10 long each. */
static crowdcut_graph row_of_roads(void)
{
    static const int first_path[] = {0, 1, 2, 3};
    static const int first_point[] = {0, 2, 4, 6};
    static const double x[] = {0, 10, 10, 20, 20, 30};
    static const double y[6] = {0};
    static const int start[] = {0, 1, 3, 4};
    static const int neighbour[] = {1, 0, 2, 1};
    return (crowdcut_graph){
        3, false, first_path, first_point, x, y, .neighbours = {start, neighbour}};
}

Test(graph, an_agent_runs_on_its_named_road_or_else_the_nearest)
{
    const crowdcut_graph roads = row_of_roads();
    g_autoptr(crowdcut_partitioner) cutter =
        partitioner_for("kmeans", 3, (crowdcut_world){.view = 2, .graph = &roads}, 1);
    const crowdcut_agents agents = {.count = 4,
                                    .x = (const double[]){5, 15, 25, 19},
                                    .y = (const double[]){1, -3, 0, 0},
                                    .sector = (const int[]){0, CROWDCUT_NONE, 2, 2}};
    const crowdcut_assignment made = partitioner_assign(cutter, &agents);
    cr_expect_null(made.cell_owner);
    cr_expect_eq(1 << made.sector_owner[0] | 1 << made.sector_owner[1] | 1 << made.sector_owner[2],
                 7);
    for (int i = 0; i < 4; i++)
        cr_expect_eq(made.rank[i], made.sector_owner[MIN(i, 2)]);
}

static void expect_refusal(const char *partitioner, crowdcut_world world, const char *words)
{
    crowdcut_partitioner *made = NULL;
    crowdcut_error err = {""};
    const crowdcut_config config = {.partitioner = partitioner, .ranks = 2, .world = world};
    cr_expect_neq(crowdcut_partitioner_create(&config, &made, &err), CROWDCUT_OK, "%s", words);
    cr_expect(strstr(err.message, words), "no '%s' in: %s", words, err.message);
    crowdcut_partitioner_destroy(made);
}

Test(graph, a_faulty_one_is_refused)
{
    crowdcut_graph roads = row_of_roads();
    const crowdcut_world world = {.graph = &roads};
    expect_refusal("kdtree:level=sectors", world, "needs a grid");
    expect_refusal("kmeans", (crowdcut_world){.periodic_x = true, .graph = &roads},
                   "does not wrap");
    roads.neighbours.sector = (const int[]){2, 0, 2, 1};
    expect_refusal("kmeans", world, "does not list it");
    roads.neighbours.sector = (const int[]){1, 2, 0, 1};
    expect_refusal("kmeans", world, "ascending");
    roads = row_of_roads();
    roads.areas = true;
    expect_refusal("kmeans", world, "first_point goes from 0 to 2");
    roads = row_of_roads();
    roads.y = (const double[]){0, 0, NAN, 0, 0, 0};
    expect_refusal("kmeans", world, "point 2");
    roads.x = NULL;
    expect_refusal("kmeans", world, "needs first_path");
    roads.count = 0;
    expect_refusal("kmeans", world, "0 sectors");
}

Test(graph, every_method_runs_on_it_or_says_that_it_needs_a_grid)
{
    start_lone_mpi();
    overlook_leaks(true); /* Zoltan's */
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_auto(GStrv) choices = every_builtin_choice();
    int ran = 0;
    for (int round = 0; round < 4; round++) {
        g_autoptr(sector_map) map =
            round % 2 ? random_polygons(random, 7) : random_roads(random, 40);
        for (char **text = choices; *text; text++) {
            g_autofree char *each_frame = g_strconcat(*text, ":every=1", NULL);
            const crowdcut_config config = {
                .partitioner = each_frame, .ranks = 5, .world = {.view = 6, .graph = &map->graph}};
            g_autoptr(crowdcut_partitioner) cutter = NULL;
            crowdcut_error err;
            if (crowdcut_partitioner_create(&config, &cutter, &err) != CROWDCUT_OK) {
                cr_expect(strstr(err.message, "needs a grid"), "%s: %s", *text, err.message);
                continue;
            }
            g_autoptr(swarm) crowd = swarm_create(open_world(10, 8), 200, 0.9, (uint64_t)round);
            for (int f = 0; f < 4; f++) {
                swarm_step(crowd, 4);
                crowdcut_assignment made;
                cr_assert_eq(crowdcut_partitioner_assign(cutter, &crowd->agents, &made, &err),
                             CROWDCUT_OK, "%s: %s", *text, err.message);
                unsigned used = 0;
                for (size_t i = 0; i < crowd->agents.count; i++)
                    used |= 1U << made.rank[i];
                cr_expect(used < 32 && __builtin_popcount(used) > 1, "%s", *text);
            }
            ran++;
        }
    }
    cr_expect_gt(ran, 4 * 10);
}
