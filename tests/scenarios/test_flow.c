/* The ranges are those of the experiments that docs/scenarios.md names. */
#include <criterion/criterion.h>
#include <math.h>

#include "tests/support/flow.h"
#include "tests/support/walk.h"

static flow measure(const char *name, source_options options, flow_setup where)
{
    source *scenario = walk_open(name, options);
    const flow found = flow_measure(scenario, where);
    source_close(scenario);
    return found;
}

static void expect_width_used(flow found, const char *place)
{
    for (int third = 0; third < 3; third++)
        cr_expect_geq(found.thirds[third], 0.2, "%s: third %d carries %.2f", place, third,
                      found.thirds[third]);
}

Test(flow, is_measured_rightly_for_a_block_that_keeps_formation)
{
    const char *file = walk_file("<area box='-1 -1 300 7'/><group count='150' box='0 0 100 6' "
                                 "layout='rows' speed='1'><goal by='190 0'/></group>");
    const flow found = measure(file, (source_options){.duration_s = 120},
                               (flow_setup){{105, 0, 105, 6}, {95, 0, 105, 6}});
    cr_expect_float_eq(found.per_metre_s, 0.25, 0.01, "%g", found.per_metre_s);
    cr_expect_float_eq(found.density, 0.25, 0.01, "%g", found.density);
    cr_expect_float_eq(found.speed, 1, 0.01, "%g", found.speed);
    cr_expect_float_eq(found.gap, 2, 0.01, "%g", found.gap);
    cr_expect_float_eq(found.thirds[1], 1.0 / 3, 0.01);
}

Test(flow, a_saturated_door_passes_what_real_ones_do_over_its_whole_width)
{
    static const double widths[] = {1, 2, 6};
    for (size_t i = 0; i < G_N_ELEMENTS(widths); i++) {
        const double half = widths[i] / 2;
        g_autofree char *body = g_strdup_printf(
            "<area box='0 -15 35 15'/><wall line='30 -15, 30 %g'/><wall line='30 %g, 30 15'/>"
            "<group count='%g' box='0 -15 29 15'><exit box='31 -15 35 15'/></group>",
            -half, half, 200 * widths[i]);
        const flow found = measure(walk_file(body), (source_options){.seed = i},
                                   (flow_setup){{30, -half, 30, half}, {27.7, -1, 29.7, 1}});
        cr_expect(found.per_metre_s > 1.2 && found.per_metre_s < 2, "%g m: flow %g", widths[i],
                  found.per_metre_s);
        cr_expect(found.density > 3 && found.density < 5.4, "%g m: density %g", widths[i],
                  found.density);
        cr_expect_gt(found.gap, 0.4, "%g m: gap %g", widths[i], found.gap);
        expect_width_used(found, body);
    }
}

Test(flow, speed_falls_with_density_about_as_in_weidmanns_curve)
{
    for (int density = 1; density <= 4; density++) {
        g_autofree char *body =
            g_strdup_printf("<area box='0 0 150 4'/><group count='%d' box='0 0 100 4' "
                            "speed='1.34'><exit box='149 0 150 4'/></group>",
                            400 * density);
        const flow found = measure(walk_file(body), (source_options){.duration_s = 15},
                                   (flow_setup){{50, 0, 50, 4}, {40, 0, 60, 4}});
        const double expected = 1.34 * (1 - exp(-1.913 * (1 / found.density - 1 / 5.4)));
        cr_expect_float_eq(found.speed, expected, 0.22, "at %g a square metre: %g m/s for %g",
                           found.density, found.speed, expected);
    }
}

Test(flow, a_crowd_that_turns_into_a_passage_fills_it)
{
    const char *file = walk_file("<area box='0 0 100 20'/><area box='80 0 100 100'/>"
                                 "<area box='80 80 180 100'/><group count='400' box='0 0 60 20'>"
                                 "<exit box='179 80 180 100'/></group>");
    expect_width_used(measure(file, (source_options){0}, (flow_setup){.line = {80, 50, 100, 50}}),
                      "the bend");
}

#ifndef __SANITIZE_ADDRESS__ /* without vectors, the whole crowds take minutes */
Test(flow, the_built_in_crowds_use_the_door_and_the_underpass)
{
    const source_options options = {.seed = 1, .duration_s = 400};
    expect_width_used(measure("evacuation", options, (flow_setup){.line = {485, 0, 515, 0}}),
                      "the door");
    expect_width_used(measure("station", options, (flow_setup){.line = {125, 240, 225, 240}}),
                      "the underpass");
}
#endif
