#include <criterion/criterion.h>
#include <math.h>

#include "scenarios/crowd/file/spec_file.h"
#include "tests/support/walk.h"

enum { ROOMS = 6, ROOM_M = 4 }; /* rooms along a side of the maze, and their size */

typedef struct maze {
    GString *xml;
    GRand *random;
    double turn; /* so that walls slant */
    bool visited[ROOMS][ROOMS];
    bool door[2][ROOMS][ROOMS]; /* in the wall to the east, and to the north */
} maze;

static void dig(maze *self, int x, int y)
{
    static const int ways[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    self->visited[x][y] = true;
    const int first = g_rand_int_range(self->random, 0, 4);
    for (int i = first; i < first + 4; i++) {
        const int to_x = x + ways[i % 4][0];
        const int to_y = y + ways[i % 4][1];
        if (MIN(to_x, to_y) < 0 || MAX(to_x, to_y) >= ROOMS)
            continue;
        if (!self->visited[to_x][to_y] || g_rand_double(self->random) < 0.1)
            self->door[i % 2][MIN(x, to_x)][MIN(y, to_y)] = true;
        if (!self->visited[to_x][to_y])
            dig(self, to_x, to_y);
    }
}

static void add_point(maze *self, double x, double y)
{
    g_string_append_printf(self->xml, "%.4f %.4f ", x * cos(self->turn) - y * sin(self->turn),
                           x * sin(self->turn) + y * cos(self->turn));
}

static void add_square(maze *self, const char *element, double low, double high)
{
    g_string_append_printf(self->xml, "<%s polygon='", element);
    add_point(self, low, low);
    add_point(self, high, low);
    add_point(self, high, high);
    add_point(self, low, high);
    g_string_append(self->xml, "'/>\n");
}

static void add_wall(maze *self, bool level, double across, double from, double to)
{
    g_string_append_printf(self->xml, "<wall width='%g' line='",
                           g_rand_boolean(self->random) ? 0.002 : 0.2);
    add_point(self, level ? from : across, level ? across : from);
    add_point(self, level ? to : across, level ? across : to);
    g_string_append(self->xml, "'/>\n");
}

static void add_side(maze *self, bool level, int x, int y)
{
    const double across = ROOM_M * (1 + (level ? y : x));
    const double start = ROOM_M * (level ? x : y);
    const double width = self->door[level][x][y] ? g_rand_double_range(self->random, 0.4, 1) : 0;
    const double door = start + g_rand_double_range(self->random, 0.2, ROOM_M - 1.2);
    add_wall(self, level, across, start, door);
    add_wall(self, level, across, door + width, start + ROOM_M);
}

/* Rooms with thin walls and doors down to an agent's own width. */
static const char *maze_file(guint32 seed, const char *group)
{
    g_autoptr(GString) xml = g_string_new("");
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    maze self = {xml, random, .turn = seed % 2 ? g_rand_double(random) : 0};
    dig(&self, 0, 0);
    add_square(&self, "area", 0, ROOMS * ROOM_M);
    add_square(&self, "place name='out'", 0, 1);
    for (int x = 0; x < ROOMS; x++)
        for (int y = 0; y < ROOMS; y++) {
            add_side(&self, false, x, y);
            add_side(&self, true, x, y);
        }
    g_string_append(xml, group);
    return walk_file(xml->str);
}

static void expect_mazes_empty(guint32 count, const char *group, double top_speed, double limit_s)
{
    for (guint32 seed = 1; seed <= count; seed++) {
        source *scenario = walk_open(maze_file(seed, group),
                                     (source_options){.seed = seed, .duration_s = limit_s});
        cr_expect_lt(walk_until_empty(scenario, top_speed), limit_s, "maze %u", seed);
        source_close(scenario);
    }
}

Test(routing, crowds_get_out_of_mazes)
{
    expect_mazes_empty(6, "<group count='150'><exit in='out'/></group>", 1.5, 1500);
}

Test(routing, agents_pass_each_other_in_the_doors_of_mazes)
{
    expect_mazes_empty(10, "<group count='40'><goal/><goal/><exit in='out'/></group>", 1.5, 2000);
}

Test(routing, a_line_of_sight_with_no_leeway_is_no_trap)
{
    const char *file = maze_file(99, "<group count='40'><goal/><goal/><exit in='out'/></group>");
    source *scenario = walk_open(file, (source_options){.seed = 99, .duration_s = 2000});
    cr_expect_lt(walk_until_empty(scenario, 1.5), 2000);
    source_close(scenario);
}

Test(routing, the_slow_and_the_fast_get_through_mazes_alone)
{
    expect_mazes_empty(20, "<agent speed='0.1'><goal/><exit in='out'/></agent>", 0.1, 4000);
    expect_mazes_empty(20, "<agent speed='8'><goal/><goal/><exit in='out'/></agent>", 8, 200);
}

/* Leaves spikes, slits and wedges of every angle, and here and there a closed pocket. */
static const char *rubble_file(guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) xml = g_string_new("<area box='-6 -6 46 46'/>");
    for (int piece = 0; piece < 60; piece++) {
        const double x = g_rand_double_range(random, 0, 40);
        const double y = g_rand_double_range(random, 0, 40);
        g_string_append(xml, "<wall polygon='");
        for (int corner = 0; corner < 3; corner++)
            g_string_append_printf(xml, "%.3f %.3f ", x + g_rand_double_range(random, -3, 3),
                                   y + g_rand_double_range(random, -3, 3));
        g_string_append(xml, "'/>");
    }
    g_string_append(xml, "<group count='100' box='-6 -6 46 -4'><goal by='0 25'/>"
                         "<goal box='44 0 46 40'/><exit box='-6 0 -5 40'/></group>");
    return walk_file(xml->str);
}

Test(routing, crowds_cross_fields_of_rubble)
{
    for (guint32 seed = 1; seed <= 10; seed++) {
        source *scenario = walk_open(rubble_file(seed), (source_options){.seed = seed});
        cr_expect_lt(walk_until_empty(scenario, 1.5), 600, "field %u", seed);
        source_close(scenario);
    }
}

/* Two villages of over 400 corners each, far apart, and between them a wall with one door. */
static const char *villages_file(guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) xml = g_string_new("<area box='-6 -6 500 86'/><wall line='250 -6, 250 70'/>"
                                          "<wall line='250 70.8, 250 86'/>");
    for (int piece = 0; piece < 200; piece++) {
        const double x = g_rand_double_range(random, 0, 80) + 410 * (piece % 2);
        const double y = g_rand_double_range(random, 0, 80);
        g_string_append(xml, "<wall polygon='");
        for (int corner = 0; corner < 3; corner++)
            g_string_append_printf(xml, "%.3f %.3f ", x + g_rand_double_range(random, -3, 3),
                                   y + g_rand_double_range(random, -3, 3));
        g_string_append(xml, "'/>");
    }
    g_string_append(xml, "<group count='20' box='-6 -6 -4 86' speed='3'><goal box='495 0 499 80'/>"
                         "<goal box='0 -6 80 -4'/><exit box='0 85 80 86'/></group>");
    return walk_file(xml->str);
}

/* Dijkstra's algorithm over all pairs of corners. */
static void measure_shortest(const visibility_graph *graph, int32_t to, double *distance)
{
    g_autofree bool *done = g_new0(bool, (size_t)graph->count);
    for (int32_t c = 0; c < graph->count; c++)
        distance[c] = c == to ? 0 : INFINITY;
    for (int32_t a = to, next; a != NO_CORNER; a = next) {
        done[a] = true;
        next = NO_CORNER;
        for (int32_t b = 0; b < graph->count; b++) {
            const point p = graph->at[a], q = graph->at[b];
            if (distance[a] + distance_between(p, q) < distance[b] &&
                !walls_in_clearance(graph->walls, (segment){p, q}) &&
                !walls_in_clearance(graph->walls, (segment){q, p}))
                distance[b] = distance[a] + distance_between(p, q);
            if (!done[b] && distance[b] < (next == NO_CORNER ? INFINITY : distance[next]))
                next = b;
        }
    }
}

Test(routing, ways_among_many_corners_exist_where_they_can_and_are_nearly_the_shortest)
{
    for (guint32 seed = 1; seed <= 3; seed++) {
        crowd_spec *spec = NULL;
        cr_assert_eq(spec_read(villages_file(seed), &(source_options){0}, &spec, NULL),
                     CROWDCUT_OK);
        const visibility_graph *graph = spec->graph;
        cr_assert_gt(graph->count, 800);
        const int32_t to = (int32_t)(211 * seed);
        g_autofree double *shortest = g_new(double, (size_t)graph->count);
        measure_shortest(graph, to, shortest);
        for (int32_t from = 0; from < graph->count; from++) {
            path_node way = paths_from(paths_to(graph, to), from);
            cr_assert_eq(isinf(way.distance) != 0, isinf(shortest[from]) != 0, "corner %d", from);
            double length = 0;
            int32_t at = from;
            for (; way.next != NO_CORNER; way = paths_from(paths_to(graph, to), at)) {
                length += distance_between(graph->at[at], graph->at[way.next]);
                at = way.next;
            }
            cr_assert(isinf(shortest[from]) || (at == to && length <= 1.1 * shortest[from]),
                      "seed %u, corner %d: %g for %g", seed, from, length, shortest[from]);
        }
        spec_destroy(spec);
    }
}

Test(routing, a_crowd_goes_from_village_to_village_and_back)
{
    source *scenario = walk_open(villages_file(1), (source_options){0});
    const double time_s = walk_until_empty(scenario, 3);
    cr_expect_lt(time_s, 1200.0 / 3, "%g", time_s);
    source_close(scenario);
}

static double time_to_leave(const char *body)
{
    source *scenario = walk_open(walk_file(body), (source_options){0});
    const double time_s = walk_until_empty(scenario, 1);
    source_close(scenario);
    return time_s;
}

Test(routing, takes_the_shorter_way_round_a_wall)
{
    const double time_s =
        time_to_leave("<area box='-5 0 65 200'/><wall line='30 10, 30 120'/>"
                      "<agent at='0 50' speed='1'><goal at='60 50'/><exit at='60 50'/></agent>");
    cr_expect_float_eq(time_s, 2 * hypot(30, 40), 2, "%g", time_s);
}

Test(routing, the_nearest_exit_is_the_nearest_on_foot)
{
    const double time_s = time_to_leave("<area box='0 0 50 100'/><wall line='10 0, 10 90'/>"
                                        "<agent at='12 5' speed='1'><exit box='0 0 9 10'/>"
                                        "<exit box='42 0 50 100'/></agent>");
    cr_expect_float_eq(time_s, 30, 0.2, "%g", time_s);
}

Test(routing, a_way_that_grazes_a_corner_is_no_trap)
{
    for (int millimetres = 170; millimetres < 200; millimetres++) {
        g_autofree char *body = g_strdup_printf(
            "<area box='-9 0 9 30'/><wall box='-5 10 0 12'/><agent at='0.%d 1' speed='1'>"
            "<goal at='0.%d 29'/><exit at='0 29'/></agent>",
            millimetres, millimetres + 1);
        cr_expect_lt(time_to_leave(body), 30, "%d mm from the wall", millimetres);
    }
}

Test(routing, a_shifted_goal_stops_at_the_wall_or_is_skipped_if_out_of_reach)
{
    const double time_s = time_to_leave("<area box='0 0 20 9'/><area box='0 20 20 29'/>"
                                        "<agent at='5 5' speed='1'><goal by='0 20'/>"
                                        "<goal by='900 0'/><exit box='0 0 5 9'/></agent>");
    cr_expect_float_eq(time_s, 2 * 14.8, 0.5, "%g", time_s);
}
