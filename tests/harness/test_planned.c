/* The models and searches behind `planned`, on problems whose answers are known. */
#include <criterion/criterion.h>

#include "harness/planned/density.h"
#include "harness/planned/refine.h"
#include "scenarios/traces/single.h"
#include "tests/support/scratch.h"

static peak_model even_model(float noise)
{
    peak_model model;
    for (int p = 0; p < PHASES; p++) {
        model.ticks.at[p] = 1.0f / PHASES;
        model.noise.at[p] = noise;
        model.per_noise.at[p] = 1 / noise;
    }
    return model;
}

static double peak_of(float first, float second)
{
    const peak_model model = even_model(10);
    phases work[2];
    for (int p = 0; p < PHASES; p++) {
        work[0].at[p] = first;
        work[1].at[p] = second;
    }
    return peak_expected(&model, work, 2);
}

Test(planned, a_lead_costs_in_full_only_above_the_noise)
{
    cr_expect_float_eq(peak_of(1100, 0) - peak_of(1000, 100), 100, 0.01);
    cr_expect_gt(peak_of(501, 499), peak_of(500, 500));
    cr_expect_lt(peak_of(501, 499), peak_of(500, 500) + 0.1);
}

/* From cuts that are nearly free to cuts so dear that one rank is best. */
Test(planned, finds_the_optimum_of_small_graphs)
{
    enum {
        COUNT = 9,
        RANKS = 3,
        EDGES = 14,
        PARTITIONS = 6561 /* the last vertex stays on rank 0 */
    };
    for (guint32 seed = 0; seed < 12; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        graph_edge edges[EDGES];
        for (int e = 0; e < EDGES; e++)
            edges[e] = (graph_edge){e % COUNT, (e + 1 + e / COUNT * 2) % COUNT,
                                    (float)g_rand_double_range(random, 0, 1 + seed * seed)};
        g_auto(work_graph) graph = work_graph_create(COUNT, edges, EDGES);
        for (int i = 0; i < COUNT * PHASES; i++)
            graph.work[i % COUNT].at[i / COUNT] =
                (float)g_rand_double_range(random, 0, i % COUNT % 2 == i / COUNT % 2 ? 100 : 20);
        const graph_problem problem = {&graph, even_model(5), RANKS};
        int part[COUNT];
        double optimum = INFINITY;
        for (int number = 0; number < PARTITIONS; number++) {
            for (int v = 0, rest = number; v < COUNT; rest /= RANKS)
                part[v++] = rest % RANKS;
            optimum = fmin(optimum, refine_cost(&problem, part));
        }
        cr_assert_eq(evolve_partition(&problem, 1, seed, part, NULL), CROWDCUT_OK);
        cr_expect_leq(refine_cost(&problem, part), 1.01 * optimum, "seed %u", seed);
    }
}

/* 40 by 40 agents stand in a periodic box of side 40, but for a column at x = 10 to 20 of three
 * times the weight. The rows below y = 30 walk along x. */
static void measure(int ranks, crowdcut_costs costs, pilot *from, density **out)
{
    g_autoptr(GString) text = g_string_new("frame,id,x,y,weight\n");
    for (int i = 0; i < 20 * 1600; i++) {
        const int frame = i / 1600;
        const int y = i % 1600 / 40;
        const double x = fmod(i % 40 + (y + 0.5) / 40 + (y < 30 ? 0.25 * frame : 0), 40);
        g_string_append_printf(text, "%d,%d,%.4f,%.4f,%d\n", frame, i % 1600, x,
                               y + (i % 40 + 0.5) / 40, x >= 10 && x < 20 ? 3 : 1);
    }
    const source_options options = {.has_view = true,
                                    .view = 2,
                                    .world_axes = 2,
                                    .world = {0, 0, 40, 40},
                                    .periodic = "xy",
                                    .ticks_per_frame = 1};
    const crowdcut_setup setup = {.ranks = ranks, .costs = costs, .weight_unit = 1};
    const char *trace = NULL;
    g_auto(pilot) first = {0};
    crowdcut_error err;
    cr_assert(source_import(scratch_write("pilot.csv", text->str), &options,
                            scratch_path("pilot.trace"), &trace, &err) == CROWDCUT_OK &&
                  pilot_open(&first, trace, &options, &setup, &err) == CROWDCUT_OK &&
                  pilot_open(from, trace, &options, &setup, &err) == CROWDCUT_OK &&
                  density_measure(&first, from, out, &err) == CROWDCUT_OK,
              "%s", err.message);
}

Test(planned, sums_a_box_round_the_seam_and_counts_crossings)
{
    g_auto(pilot) from = {0};
    g_autoptr(density) field = NULL;
    measure(2, (crowdcut_costs){0}, &from, &field);
    const crowdcut_box box = {{-0.25, 0.75},
                              {0.375, 1.125}}; /* 25 by 15, with 5 by 15 of the column */
    cr_expect_float_eq(density_within(field, field->agents, &box).at[3], 375, 6);
    cr_expect_float_eq(density_within(field, field->work, &box).at[3], 525, 12);
    for (int place = 0; place < 4; place++) {
        cr_expect_float_eq(density_crossings(field, 0, place / 4.0), 30 * 0.25 * 19, 6);
        cr_expect_eq(density_crossings(field, 1, place / 4.0), 0);
    }
}

Test(planned, cuts_along_the_flow_unless_told_otherwise)
{
    g_auto(pilot) from = {0};
    g_autoptr(density) field = NULL;
    measure(2, (crowdcut_costs){.halo = 0.25, .migration = 4}, &from, &field);
    crowdcut_cut cut;
    bricks_plan(field, &from, (rank_grid){0}, &cut);
    cr_expect(cut.axis == 1 && fabs(cut.position - 20) < 0.5, "%d at %g", cut.axis, cut.position);
    bricks_plan(field, &from, (rank_grid){{2}}, &cut);
    cr_expect(cut.axis == 0 && fabs(cut.position - 16.67) < 0.5, "%d at %g", cut.axis,
              cut.position);
}
