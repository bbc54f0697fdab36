#include <criterion/criterion.h>
#include <glib.h>

#include "scenarios/ground.h"

#define SQUARE(x0, y0, x1, y1)                                                                     \
    "POLYGON((" #x0 " " #y0 "," #x1 " " #y0 "," #x1 " " #y1 "," #x0 " " #y1 "," #x0 " " #y0 "))"

static ground *carved(const char *area, const char *obstacles)
{
    ground *made = NULL;
    crowdcut_error err;
    cr_assert_eq(ground_carve(area, obstacles, &made, &err), CROWDCUT_OK, "%s", err.message);
    return made;
}

/* A digit a cell, from the bottom row up: 1 for ground, plus 2 if open east and 4 if open north. */
static void expect_cells(const char *area, const char *obstacles, crowdcut_world world,
                         const char *expected)
{
    ground *made = carved(area, obstacles);
    if (world.x0 == world.x1)
        ground_bounds(made, &world);
    int columns = 0;
    int rows = 0;
    g_autofree uint8_t *cells = NULL;
    cr_assert_eq(crowdcut_world_measure(&world, &columns, &rows, NULL), CROWDCUT_OK);
    cr_assert_eq(ground_cells(made, &world, &cells, NULL), CROWDCUT_OK);
    g_autoptr(GString) found = g_string_new("");
    for (int c = 0; c < columns * rows; c++)
        g_string_append_printf(found, c > 0 && c % columns == 0 ? " %d" : "%d", cells[c]);
    cr_expect_str_eq(found->str, expected, "%s less %s gives %s", area, obstacles, found->str);
    ground_destroy(made);
}

static const crowdcut_world TENS = {.sector_size = 10};

Test(ground, outlines_on_cell_edges_add_no_cells)
{
    expect_cells(SQUARE(0, 0, 20, 20), "", TENS, "75 31");
    expect_cells(SQUARE(0, 0, 30, 30), SQUARE(10, 10, 20, 20), TENS, "735 505 331");
    expect_cells("POLYGON((0 0, 20 0, 0 20, 0 0))", "", TENS, "71 10");
    expect_cells(SQUARE(0, 0, 10, 10) SQUARE(10, 10, 20, 20), "", TENS, "10 01");
    expect_cells(SQUARE(0.1, 0.1, 0.7, 0.3), SQUARE(0.3, 0, 0.5, 1),
                 (crowdcut_world){.sector_size = 0.2}, "101");
}

Test(ground, a_thin_wall_closes_the_edge_that_it_covers_or_touches)
{
    expect_cells(SQUARE(0, 0, 20, 10), SQUARE(9.99, 0, 10.01, 10), TENS, "11");
    expect_cells(SQUARE(0, 0, 20, 10), SQUARE(10, 0, 10.01, 10), TENS, "11");
    expect_cells(SQUARE(0, 0, 20, 10), SQUARE(9.99, 0, 10, 10), TENS, "11");
    expect_cells(SQUARE(0, 0, 20, 10), SQUARE(9.99, 0, 10.01, 9.5), TENS, "31");
    expect_cells(SQUARE(0, 0, 20, 10), SQUARE(9, 0, 9.01, 10), TENS, "31");
}

Test(ground, the_world_may_be_larger_or_smaller_than_the_ground)
{
    const crowdcut_world world = {.x1 = 30, .y1 = 10, .sector_size = 10};
    expect_cells(SQUARE(12, 2, 14, 4), "", world, "010");
    expect_cells(SQUARE(-100, -100, 100, 100), "", world, "331");
}

Test(ground, a_periodic_edge_is_open_where_ground_meets_ground)
{
    const crowdcut_world ring = {.sector_size = 9, .periodic_x = true};
    expect_cells(SQUARE(0, 0, 20, 9), "", ring, "33");
    expect_cells(SQUARE(0, 0, 20, 9), SQUARE(0, 0, 1, 5) SQUARE(19, 5, 20, 9), ring, "31");
    expect_cells(SQUARE(0, 0, 9, 20), "", (crowdcut_world){.sector_size = 9, .periodic_y = true},
                 "5 5");
}

Test(ground, its_text_gives_the_same_walls_with_ground_on_their_left)
{
    ground *first = carved("POLYGON((0 0, 0 9, 9.1 9, 9.1 0, 0 0))", SQUARE(1, 1, 2.3, 2));
    ground *second = NULL;
    cr_assert_eq(ground_from_wkt(ground_wkt(first), &second, NULL), CROWDCUT_OK);
    size_t count = 0;
    size_t second_count = 0;
    const wall *walls = ground_walls(first, &count);
    const wall *again = ground_walls(second, &second_count);
    cr_assert_eq(second_count, count);
    cr_expect_arr_eq(walls, again, count * sizeof *walls);
    double area = 0;
    for (size_t i = 0; i < count; i++)
        area += (walls[i].x0 * walls[i].y1 - walls[i].x1 * walls[i].y0) / 2;
    cr_expect_float_eq(area, 9.1 * 9 - 1.3, 1e-9);
    ground_destroy(first);
    ground_destroy(second);
}

Test(ground, bad_text_is_refused)
{
    g_autofree char *deep = g_strnfill(100000, '(');
    const char *const texts[] = {"",
                                 "POLYGON EMPTY",
                                 "POLYGON((0 0, 1 0, 1 1",
                                 "POLYGON((0 0, 1 0, 1 1, 0 1))",
                                 "POLYGON((0 0, 1 0, 2 0, 0 0))",
                                 "POLYGON((0 0, 1 0, nan 1, 0 0))",
                                 "LINESTRING(0 0, 1 1)",
                                 (SQUARE(0, 0, 1, 1) " and more"),
                                 deep};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        ground *made = NULL;
        cr_expect_eq(ground_from_wkt(texts[i], &made, NULL), CROWDCUT_ERR_INPUT, "%.50s", texts[i]);
        cr_expect_null(made);
    }
}

static double area_of(const char *wkt)
{
    ground *made = NULL;
    if (ground_from_wkt(wkt, &made, NULL) != CROWDCUT_OK)
        return 0;
    size_t count = 0;
    const wall *walls = ground_walls(made, &count);
    double area = 0;
    for (size_t i = 0; i < count; i++)
        area += (walls[i].x0 * walls[i].y1 - walls[i].x1 * walls[i].y0) / 2;
    ground_destroy(made);
    return area;
}

/* A polygon given twice must be joined with itself, and so always goes through the repair. On a
 * small lattice, rings touch, cross and nest in every way. */
Test(ground, skipping_the_repair_changes_no_area)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 3000; round++) {
        g_autoptr(GString) wkt = g_string_new("");
        for (int ring = 0, rings = 1 + round % 3; ring < rings; ring++) {
            g_string_append(wkt, !ring                    ? "POLYGON(("
                                 : g_rand_boolean(random) ? ",("
                                                          : ")POLYGON((");
            const int size = ring ? 3 : 12;
            const int x0 = g_rand_int_range(random, 0, 13 - size);
            const int y0 = g_rand_int_range(random, 0, 13 - size);
            g_string_append_printf(wkt, "%d %d,", x0, y0);
            for (int left = g_rand_int_range(random, 2, 5); left > 0; left--) {
                g_string_append_printf(wkt, "%d ", x0 + g_rand_int_range(random, 0, size));
                g_string_append_printf(wkt, "%d,", y0 + g_rand_int_range(random, 0, size));
            }
            g_string_append_printf(wkt, "%d %d)", x0, y0);
        }
        g_string_append(wkt, ")");
        g_autofree char *twice = g_strconcat(wkt->str, wkt->str, NULL);
        cr_assert_float_eq(area_of(wkt->str), area_of(twice), 1e-9, "%s", wkt->str);
    }
}

/* Long slanting teeth: the boxes of all sides meet, which costs GEOS the square of their number. */
static GString *comb(int teeth)
{
    GString *wkt = g_string_new("POLYGON((0 -1");
    for (int i = 0; i < teeth; i++)
        g_string_append_printf(wkt, ",%d 0,%d %d", i, i + teeth, teeth);
    g_string_append_printf(wkt, ",%d 0,%d -1,0 -1))", teeth, teeth);
    return wkt;
}

Test(ground, a_large_outline_opens_and_one_past_a_limit_is_refused)
{
    enum { TEETH = 30000 };
    g_autoptr(GString) wkt = comb(TEETH);
    cr_expect_float_eq(area_of(wkt->str), TEETH * (1 + TEETH / 2.0), 1e-3);

    ground *made = NULL;
    crowdcut_error err;
    cr_expect_eq(ground_carve(wkt->str, SQUARE(1, -2, 2, 2), &made, &err), CROWDCUT_ERR_INPUT);
    cr_expect(strstr(err.message, "bounding boxes"), "%s", err.message);
    g_string_append(wkt, SQUARE(1, -2, 2, 2));
    cr_expect_eq(ground_from_wkt(wkt->str, &made, &err), CROWDCUT_ERR_INPUT);
    cr_expect(strstr(err.message, "bounding boxes"), "%s", err.message);

    g_autofree char *commas = g_strnfill(GROUND_MAX_POINTS + 1, ',');
    cr_expect_eq(ground_from_wkt(commas, &made, &err), CROWDCUT_ERR_INPUT);
    cr_expect(strstr(err.message, "5000001 points"), "%s", err.message);
}
