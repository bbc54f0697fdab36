/* Worked examples for the methods of level regions. end_to_end.lammps_counts has the real LAMMPS.
 */
#include <criterion/criterion.h>
#include <string.h>

#include "tests/support/swarm.h"

TestSuite(lammps, .init = start_lone_mpi);

enum { SIDE = 12, AGENTS = SIDE * SIDE };

/* A slightly sheared lattice of 60 by 24 in the corner of a world of 200 by 100. */
static crowdcut_box box_of(const char *choice, int ranks, int rank, const uint32_t *weight)
{
    double x[AGENTS];
    double y[AGENTS];
    for (int i = 0; i < AGENTS; i++) {
        const int row = i / SIDE;
        x[i] = 5.0 * (i % SIDE) + 0.01 * row;
        y[i] = 2.0 * row + 0.01 * (i % SIDE);
    }
    g_autoptr(crowdcut_partitioner) p = partitioner_for(choice, ranks, open_world(20, 10), 1);
    return partitioner_assign(p, &(crowdcut_agents){AGENTS, .x = x, .y = y, .weight = weight})
        .boxes[rank];
}

static void expect_corner(crowdcut_box box, double x_from, double x_to, double y_from, double y_to)
{
    cr_expect(box.high[0] >= x_from && box.high[0] <= x_to && box.high[1] >= y_from &&
                  box.high[1] <= y_to,
              "the far corner is at %g, %g", box.high[0], box.high[1]);
}

Test(lammps, the_grid_has_the_least_surface_unless_given_and_counts_x_slowest)
{
    expect_corner(box_of("static:level=regions", 8, 1, NULL), 50, 50, 100, 100);
    expect_corner(box_of("static:level=regions:grid=2x4", 8, 1, NULL), 100, 100, 50, 50);
    expect_corner(box_of("static:level=regions:grid=*x1x*", 8, 1, NULL), 50, 50, 100, 100);
    expect_corner(box_of("static:level=regions:grid=1x*", 8, 0, NULL), 200, 200, 12.5, 12.5);
}

Test(lammps, a_grid_that_is_wrong_is_named)
{
    static const char *const wrong[] = {"4",   "4x",   "4x2x1x1", "ax2", "-1x2", "99999999999x1",
                                        "3x3", "2x2x2"};
    for (size_t w = 0; w < G_N_ELEMENTS(wrong); w++) {
        g_autofree char *text = g_strconcat("lammps-shift:grid=", wrong[w], NULL);
        g_autoptr(crowdcut_partitioner) p = NULL;
        crowdcut_error err = {0};
        crowdcut_assignment result;
        crowdcut_status status = crowdcut_partitioner_create(
            &(crowdcut_config){text, .ranks = 8, .world = open_world(4, 4)}, &p, &err);
        if (status == CROWDCUT_OK)
            status = crowdcut_partitioner_assign(p, &(crowdcut_agents){0}, &result, &err);
        cr_expect(status == CROWDCUT_ERR_PARAM && strstr(err.message, wrong[w]), "%s: %s", text,
                  err.message);
    }
}

Test(lammps, shift_moves_the_planes_that_it_may_to_equal_shares)
{
    expect_corner(box_of("lammps-shift:grid=3x2", 6, 0, NULL), 15.11, 20, 10.11, 12);
    expect_corner(box_of("lammps-shift:grid=3x2:y=0", 6, 0, NULL), 15.11, 20, 50, 50);
}

Test(lammps, bisection_gives_the_lower_side_the_larger_half_and_cuts_the_crowds_long_way)
{
    expect_corner(box_of("lammps-rcb", 3, 0, NULL), 15.11, 20, 100, 100);
    expect_corner(box_of("lammps-rcb", 3, 1, NULL), 35.11, 40, 100, 100);
    expect_corner(box_of("zoltan-rcb:level=regions", 2, 0, NULL), 27.5, 27.6, 100, 100);
}

Test(lammps, weights_count)
{
    uint32_t weight[AGENTS];
    for (int i = 0; i < AGENTS; i++)
        weight[i] = i % SIDE < 3 ? 3 : 1;
    expect_corner(box_of("lammps-shift", 2, 0, weight), 10.11, 15, 100, 100);
    expect_corner(box_of("lammps-rcb", 2, 0, weight), 10.11, 15, 100, 100);
}

/* All agents are on the first of two blocks, which is an imbalance of 1. */
Test(lammps, the_threshold_holds_from_the_first_call)
{
    expect_corner(box_of("lammps-rcb:trigger=1", 2, 0, NULL), 100, 100, 100, 100);
    expect_corner(box_of("lammps-shift:trigger=1", 2, 0, NULL), 100, 100, 100, 100);
    expect_corner(box_of("lammps-rcb:trigger=0.9", 2, 0, NULL), 25.11, 30, 100, 100);
}
