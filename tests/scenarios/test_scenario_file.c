#include <criterion/criterion.h>
#include <math.h>

#include "tests/support/scratch.h"
#include "tests/support/walk.h"

#define ROOM "<area box='0 0 100 50'/>\n"

static void expect_refusal(const char *path, int line, const char *words)
{
    source *scenario = NULL;
    crowdcut_error err = {0};
    cr_expect_eq(source_open(path, &(source_options){0}, &scenario, &err), CROWDCUT_ERR_INPUT,
                 "expected: %s", words);
    g_autofree char *place = g_strdup_printf("%s:%d: ", path, line);
    cr_expect(g_str_has_prefix(err.message, place) && strstr(err.message, words),
              "expected line %d and '%s' in: %s", line, words, err.message);
    source_close(scenario);
}

Test(scenario_file, a_fault_names_its_line_and_a_remedy)
{
    static const char *const faults[][2] = {
        {"<grop count='1'/>", "did you mean 'group'"},
        {"<group cuont='1'/>", "did you mean 'count'"},
        {"<goal/>", "choose from area, wall"},
        {"<wall box='1 1 2 2'><agent/></wall>", "takes no element"},
        {"<group/>", "needs count"},
        {"<group count='1' COUNT='2'/>", "twice"},
        {"<group count='2.5'/>", "whole number"},
        {"<group count='9..3'/>", "low..high"},
        {"<group count='1' layout='row'/>", "did you mean 'rows'"},
        {"<agent speed='1,5'/>", "speed is '1,5'"},
        {"<agent speed='nan'/>", "from 0.1 to 100"},
        {"<agent speed=''/>", "from 0.1 to 100"},
        {"<agent speed='normal(1)'/>", "normal(mean, deviation)"},
        {"<agent weight='0'/>", "from 1 to"},
        {"<agent at='1'/>", "give 1 point"},
        {"<agent at='200 1'/>", "nobody can stand at 200 1"},
        {"<agent at='1 1' box='0 0 2 2'/>", "keep one"},
        {"<agent box='0 0 0.1 9'/>", "more than 0.2 m from the walls"},
        {"<agent in='hall'/>", "add a <place"},
        {"<place name='hall' box='0 0 9 9'/><agent in='hal'/>", "did you mean 'hall'"},
        {"<place box='0 0 9 9'/>", "needs name"},
        {"<agent><exit/></agent>", "needs a shape"},
        {"<agent><exit at='1 1'/><exit at='900 1'/></agent>", "nobody can stand in this <exit>"},
        {"<agent><exit at='1 1'/><goal/></agent>", "put the goals first"},
        {"<agent><loop/></agent>", "nothing to repeat"},
        {"<wall line='9 0, 9 50'/><agent at='1 1'><goal/></agent>", "no way from 1.0 1.0"},
        {"<wall line='5 5, 9 5, 9 9, 5 9, 5 4'/><agent at='1 1'><goal/></agent>",
         "no way from 1.0"},
        {"<wall line='9 0, 9 49.7'/><agent><exit at='1 1'/></agent>", "gap of 0.4 m"},
        {"<wall box='1 1 1 9'/>", "some area"},
        {"<wall box='1 1 2 9' width='1'/>", "only a line"},
        {"<wall polygon='0 0, 10,5 0, 10,5 7'/>", "decimal points"},
        {"<wall wkt='POINT(1 1)'/>", "polygons only"},
        {"<spawn time='1'/>", "nobody appears"},
        {"<spawn every='1'><agent/></spawn>", "needs waves"},
        {"<spawn every='1' waves='1e6'><agent/><agent/></spawn>", "fewer, larger waves"},
        {"<agent>3</agent>", "stray text '3'"},
        {"<agent at=1/>", "mend the XML"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autofree char *body = g_strconcat(ROOM, faults[i][0], NULL);
        expect_refusal(walk_file(body), 3, faults[i][1]);
    }
}

Test(scenario_file, a_fault_of_the_whole_names_the_root)
{
    expect_refusal(walk_file(""), 1, "add <area");
    expect_refusal(walk_file("<area box='0 0 0.3 9'/>"), 1, "wide enough");
    expect_refusal(walk_file("<area box='0 0 2e6 9'/>"), 1, "keep both under");
    expect_refusal(walk_file(ROOM "<group count='4e7'/><group count='4e7'/>"), 1, "in all");
    expect_refusal(scratch_write("a", "<scenario/>"), 1, "version=\"1\"");
    expect_refusal(scratch_write("b", "<scenario future='' version='2'/>"), 1, "newer crowdcut");
    expect_refusal(scratch_write("c", "<scenario version='1'>\n" ROOM), 3, "mend the XML");
}

Test(scenario_file, entities_cannot_blow_a_file_up)
{
    g_autoptr(GString) bomb = g_string_new("<!DOCTYPE scenario [<!ENTITY e0 'boom'>");
    for (int i = 1; i < 40; i++)
        g_string_append_printf(bomb, "<!ENTITY e%d '&e%d;&e%d;'>", i, i - 1, i - 1);
    g_string_append(bomb, "]><scenario version='1' summary='&e39;'/>");
    expect_refusal(scratch_write("bomb.xml", bomb->str), 1, "amplification");
}

static uint64_t checksum_after_a_second(const char *path)
{
    source *scenario = walk_open(path, (source_options){0});
    const uint64_t checksum = frame_checksum(walk_until(scenario, 1));
    source_close(scenario);
    return checksum;
}

Test(scenario_file, other_spellings_give_the_same_movement)
{
    const uint64_t plain = checksum_after_a_second(
        walk_file(ROOM "<group count='50' box='0 0 9 9' speed='1..2'><goal/></group>"));
    const char *other = "\xef\xbb\xbf<?xml version='1.0'?>\r\n<!-- <b> -->\r\n"
                        "<Scenario Version='1.0' xmlns='urn:x'><AREA Box=' 0,0, 1e2,50.0 '/>"
                        "<Group count='5e1' in='home' speed='1 .. +2'><goal></goal></Group>"
                        "<place name='Home' box='0,0 9,9'/></Scenario>";
    cr_expect_eq(checksum_after_a_second(scratch_write("other.txt", other)), plain);

    gsize size = 0;
    g_autofree char *wide = g_convert(other, -1, "UTF-16LE", "UTF-8", NULL, &size, NULL);
    cr_assert(g_file_set_contents(scratch_path("wide.xml"), wide, (gssize)size, NULL));
    cr_expect_eq(checksum_after_a_second(scratch_path("wide.xml")), plain);
}

Test(scenario_file, waves_appear_on_time_with_rising_ids)
{
    const char *file =
        walk_file(ROOM "<spawn time='2' every='1' waves='3'><group count='4'/></spawn>"
                       "<spawn time='1'><agent at='7 8' weight='5'/></spawn>");
    source *scenario = walk_open(file, (source_options){.duration_s = 10});
    cr_expect_eq(walk_until(scenario, 0.96)->count, 0);
    const frame *now = walk_next(scenario);
    cr_assert_eq(now->count, 1);
    cr_expect(now->id[0] == 0 && now->weight[0] == 5 && walk_distance(now, 0, 7, 8) == 0);
    cr_expect_eq(walk_until(scenario, 2)->count, 5);
    cr_expect_eq(walk_until(scenario, 3.96)->count, 9);
    now = walk_until(scenario, 9.96);
    cr_expect(now->count == 13 && now->id[12] == 12 && now->weight[12] == 1);
    cr_expect_null(walk_next(scenario));
    source_close(scenario);
}

Test(scenario_file, counts_and_times_are_drawn_from_their_ranges)
{
    const char *file = walk_file(ROOM "<spawn time='1..3'><group count='5..7'/></spawn>");
    unsigned counts = 0;
    double earliest_s = INFINITY;
    double latest_s = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        source *scenario = walk_open(file, (source_options){.seed = seed});
        const frame *now = NULL;
        while ((now = walk_next(scenario))->count == 0)
            continue;
        counts |= 1U << now->count;
        earliest_s = fmin(earliest_s, now->time_s);
        latest_s = fmax(latest_s, now->time_s);
        source_close(scenario);
    }
    cr_expect_eq(counts, 1U << 5 | 1U << 6 | 1U << 7);
    cr_expect(earliest_s >= 1 && earliest_s < 1.3 && latest_s > 2.7 && latest_s <= 3);
}

Test(scenario_file, starts_are_even_and_a_normal_weight_has_its_mean_and_spread)
{
    enum { AGENTS = 20000 };
    source *scenario = walk_open(walk_file("<area box='-9 -9 999 999'/><group count='20000' "
                                           "polygon='0 0, 900 300, 300 900' "
                                           "weight='normal(100, 10)'/>"),
                                 (source_options){0});
    const frame *now = walk_next(scenario);
    double x = 0, y = 0, mean = 0, variance = 0;
    for (size_t i = 0; i < AGENTS; i++) {
        x += now->x[i] / 1000.0 / AGENTS;
        y += now->y[i] / 1000.0 / AGENTS;
        mean += (double)now->weight[i] / AGENTS;
        variance += pow(now->weight[i] - 100.0, 2) / AGENTS;
    }
    cr_expect(fabs(x - 400) < 4 && fabs(y - 400) < 4, "the centre is %g %g", x, y);
    cr_expect(fabs(mean - 100) < 0.3 && fabs(sqrt(variance) - 10) < 0.3, "%g, %g", mean, variance);
    source_close(scenario);
}

Test(scenario_file, map_coordinates_keep_their_millimetres)
{
    source *scenario = walk_open(walk_file("<area box='565000 5933000 565100 5933100'/>"
                                           "<agent at='565001.234 5933002.345'/>"),
                                 (source_options){0});
    const scale units = scenario->info.scale;
    const frame *now = walk_until(scenario, 1);
    cr_expect_lt(walk_distance(now, 0, 565001.234 - units.origin_x, 5933002.345 - units.origin_y),
                 1e-6);
    source_close(scenario);
}

Test(scenario_file, the_example_runs_until_only_the_guard_is_left)
{
    g_autofree char *path =
        g_build_filename(g_getenv("CROWDCUT_SOURCE_DIR"), "examples", "concert.xml", NULL);
    source *scenario = walk_open(path, (source_options){.duration_s = 700});
    cr_expect_gt(walk_until(scenario, 150)->count, 1000);
    const frame *now = walk_until(scenario, 699);
    cr_expect(now->count == 1 && now->weight[0] == 20, "%zu are left", now->count);
    source_close(scenario);
}
