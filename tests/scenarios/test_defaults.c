/* What is chosen from a trace's rows: strays, degrees, midnight, the tick and the dimensions. */
#include <criterion/criterion.h>
#include <math.h>

#include "scenarios/traces/native/trace.h"
#include "scenarios/traces/single.h"
#include "tests/support/scratch.h"

enum { AGENTS = 200, FRAMES = 20 };

/* Changes the position that an agent has in a frame. */
typedef void change(int f, int id, double at[3]);

/* Agents in a cube of side 100 that drift along x, so that a straight line restores any row. */
static const char *write_table(change *alter, bool has_z)
{
    g_autoptr(GString) text = g_string_new(has_z ? "frame,id,x,y,z\n" : "frame,id,x,y\n");
    for (int f = 0; f < FRAMES; f++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(5);
        for (int id = 0; id < AGENTS; id++) {
            double at[3];
            for (int a = 0; a < 3; a++)
                at[a] = g_rand_int_range(random, 0, 9500) / 100.0 + (a == 0 ? 0.25 * f : 0);
            if (alter)
                alter(f, id, at);
            g_string_append_printf(text, "%d,%d,%.7f,%.7f", f, id, at[0], at[1]);
            g_string_append_printf(text, has_z ? ",%.2f\n" : "\n", at[2]);
        }
    }
    return scratch_write("table", text->str);
}

static source *open_with(const char *path, source_options options)
{
    crowdcut_error err;
    source *opened = NULL;
    options.own_frames = true;
    cr_assert_eq(source_open_once(path, &options, &opened, &err), CROWDCUT_OK, "%s", err.message);
    return opened;
}

static source *open_table(change *alter, bool has_z)
{
    return open_with(write_table(alter, has_z), (source_options){0});
}

static bool notes(const source *from, const char *words)
{
    g_autofree char *all = g_strjoinv("\n", (char **)from->info.notes);
    return strstr(all, words) != NULL;
}

static uint64_t checksum(source *from)
{
    uint64_t sum = 0;
    for (const frame *next = NULL; source_next(from, &next, NULL) == CROWDCUT_OK && next;)
        sum += frame_checksum(next);
    return sum;
}

static void expect_same_world(const source *a, const source *b)
{
    const crowdcut_world *one = &a->info.world;
    const crowdcut_world *other = &b->info.world;
    cr_expect(one->x0 == other->x0 && one->y1 == other->y1 && one->view == other->view &&
                  one->sector_size == other->sector_size,
              "sectors of %g and %g", one->sector_size, other->sector_size);
}

static void on_a_map(G_GNUC_UNUSED int f, G_GNUC_UNUSED int id, double at[3])
{
    at[0] += 450000;
    at[1] += 5800000;
}

static void with_sentinel(int f, int id, double at[3])
{
    if (f == 10 && id == 7)
        at[0] = at[1] = -9999;
}

static void with_zero(int f, int id, double at[3])
{
    on_a_map(f, id, at);
    if (f == 10 && id == 7)
        at[0] = at[1] = 0;
}

static void with_cut_number(int f, int id, double at[3])
{
    on_a_map(f, id, at);
    if (f == 10 && id == 7)
        at[1] = floor(at[1] / 100);
}

static void with_largest_float(int f, int id, double at[3])
{
    if (f == 10 && id == 7)
        at[0] = at[1] = 3.4028235e38;
}

Test(defaults, a_stray_row_is_named_and_the_clean_frames_result)
{
    change *const pairs[][2] = {{NULL, with_sentinel},
                                {on_a_map, with_zero},
                                {on_a_map, with_cut_number},
                                {NULL, with_largest_float}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autoptr(source) clean = open_table(pairs[i][0], false);
        g_autoptr(source) mended = open_table(pairs[i][1], false);
        cr_expect(!notes(clean, "stray") && notes(mended, "1 stray position"), "case %zu", i);
        cr_expect(notes(mended, "(line 2009)"));
        expect_same_world(clean, mended);
        cr_expect_eq(checksum(clean), checksum(mended), "case %zu", i);
    }
    g_autoptr(source) kept =
        open_with(write_table(with_sentinel, false), (source_options){.verbatim = true});
    cr_expect_eq(kept->info.facts->extent.xmin, -9999);
}

static void with_absentees(int f, int id, double at[3])
{
    if (id < 40 && f < 10)
        at[0] = at[1] = -9999;
}

static void with_most_absent(int f, int id, double at[3])
{
    if (id < 160 && f >= 5)
        at[0] = at[1] = -9999;
}

static void with_most_off_the_map(int f, int id, double at[3])
{
    on_a_map(f, id, at);
    if (id < 160 && f >= 5)
        at[0] = at[1] = 0;
}

static void with_least_short(int f, int id, double at[3])
{
    if (id == 7 && f >= FRAMES - 3)
        at[0] = at[1] = -32768;
}

static void with_own_sentinel(int f, int id, double at[3])
{
    if (id == 7 && f >= 5 && f < 8)
        at[0] = at[1] = -5000;
}

static void without_northing(int f, int id, double at[3])
{
    on_a_map(f, id, at);
    if (id == 7 && f < 2)
        at[1] = 0;
}

Test(defaults, placeholders_for_the_absent_are_left_out)
{
    const struct {
        change *alter;
        int strays;
    } cases[] = {{with_absentees, 400}, {with_most_absent, 2400}, {with_most_off_the_map, 2400},
                 {with_least_short, 3}, {with_own_sentinel, 3},   {without_northing, 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(source) from = open_table(cases[i].alter, false);
        const source_facts *facts = from->info.facts;
        cr_expect_eq(facts->rows, AGENTS * FRAMES - cases[i].strays, "case %zu", i);
        cr_expect_lt(facts->extent.ymax - facts->extent.ymin, 100, "case %zu", i);
    }
}

static void with_splash(int f, int id, double at[3])
{
    if (id < 5 && f > 10)
        at[1] += 300.0 * (id + 1) * (f - 10);
}

static void with_far_vehicle(int f, int id, double at[3])
{
    if (id == 0)
        memcpy(at, (double[]){50 + 14.0 * f, 20000, 0}, 3 * sizeof *at);
}

static void with_far_parking(int f, int id, double at[3])
{
    if (id == 0 && f > 3)
        at[0] = at[1] = 7000;
}

static void with_road_along_zero(G_GNUC_UNUSED int f, int id, double at[3])
{
    at[1] = id == 0 ? 0 : at[1] + 20000;
}

Test(defaults, true_movement_stays_however_far_and_leaves_the_sectors_alone)
{
    g_autoptr(source) clean = open_table(NULL, false);
    change *const changes[] = {with_splash, with_far_vehicle, with_far_parking,
                               with_road_along_zero};
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autoptr(source) from = open_table(changes[i], false);
        cr_expect(!notes(from, "stray"), "case %zu", i);
        cr_expect_eq(from->info.facts->rows, (int64_t)AGENTS * FRAMES);
        cr_expect_gt(from->info.facts->extent.ymax, 5000);
        cr_expect_eq(from->info.world.sector_size, clean->info.world.sector_size, "case %zu", i);
    }
}

static void in_degrees(G_GNUC_UNUSED int f, G_GNUC_UNUSED int id, double at[3])
{
    at[0] = 10 + at[0] / 55800;
    at[1] = 60 + at[1] / 111412;
}

static void in_a_dish(G_GNUC_UNUSED int f, G_GNUC_UNUSED int id, double at[3])
{
    at[0] /= 1000;
    at[1] /= 1000;
}

Test(defaults, degrees_under_x_and_y_become_metres)
{
    g_autoptr(source) clean = open_table(NULL, false);
    g_autoptr(source) geographic = open_table(in_degrees, false);
    cr_expect(notes(geographic, "degrees"));
    cr_expect_float_eq(geographic->info.reach->ymax,
                       clean->info.reach->ymax - clean->info.reach->ymin, 0.05);
    g_autoptr(source) stated =
        open_with(write_table(in_degrees, false), (source_options){.unit = "m"});
    g_autoptr(source) small = open_table(in_a_dish, false);
    cr_expect(!notes(stated, "degrees") && !notes(small, "degrees"));
}

static void expect_refusal(const char *path, const char *words)
{
    crowdcut_error err;
    g_autoptr(source) from = NULL;
    cr_assert_neq(source_open_once(path, &(source_options){0}, &from, &err), CROWDCUT_OK);
    cr_expect(strstr(err.message, words), "%s", err.message);
}

static void latitude_first(G_GNUC_UNUSED int f, G_GNUC_UNUSED int id, double at[3])
{
    memcpy(at, (double[]){60 + at[1] / 111412, -122 + at[0] / 55800}, 2 * sizeof *at);
}

static void in_a_region(G_GNUC_UNUSED int f, G_GNUC_UNUSED int id, double at[3])
{
    at[0] = 10 + at[0] / 60;
    at[1] = 52 + at[1] / 60;
}

Test(defaults, doubtful_degrees_are_refused_with_a_remedy)
{
    g_autoptr(source) clean = open_table(in_degrees, false);
    const char *path = write_table(latitude_first, false);
    expect_refusal(path, "--columns x=y,y=x --unit deg");
    g_autoptr(source) swapped =
        open_with(path, (source_options){.columns = "x=y,y=x", .unit = "deg"});
    cr_expect_eq(checksum(clean), checksum(swapped));
    expect_refusal(write_table(in_a_region, false), "give --unit deg or --unit m");
}

/* Changes the time and the id that a row has. */
typedef void relabel(int f, double *time, int *id);

static const char *write_timed(relabel *alter)
{
    g_autoptr(GString) text = g_string_new("time,id,x,y\n");
    for (int f = 0; f < FRAMES; f++)
        for (int agent = 0; agent < 10; agent++) {
            double time = f;
            int id = agent;
            alter(f, &time, &id);
            g_string_append_printf(text, "%.2f,%d,%d,%d\n", time, id, f, agent);
        }
    return scratch_write("timed", text->str);
}

#define RELABEL(name, change)                                                                      \
    static void name(G_GNUC_UNUSED int f, G_GNUC_UNUSED double *time, G_GNUC_UNUSED int *id)       \
    {                                                                                              \
        change;                                                                                    \
    }

/* NOLINTBEGIN(readability-non-const-parameter) */
RELABEL(one_time_lost, *time = f == 4 && *id == 3 ? 0 : 1.7e9 + f)
RELABEL(one_time_late, *time = f == 4 && *id == 3 ? 99999 : f)
RELABEL(with_a_pause, *time += f < 10 ? 0 : 5000)
RELABEL(each_at_its_time, *time += *id / 100.0)
RELABEL(ids_by_row, *id += 10 * f)
RELABEL(in_milliseconds, *time = 1.7e12 + 1e3 * f)
RELABEL(in_microseconds, *time = 1.7e15 + 1e6 * f)
RELABEL(in_nanoseconds, *time = 1.7e18 + 1e9 * f + 777)
RELABEL(digits_at_noon, *time += f < 10 ? 115950 : 120000 - 10)
RELABEL(digits_at_midnight, *time += f < 10 ? 235950 : -10)
RELABEL(seconds_past_100, *time += 90)
/* NOLINTEND(readability-non-const-parameter) */

Test(defaults, times_and_ids_that_break_the_frames_are_refused_unless_verbatim)
{
    const struct {
        relabel *alter;
        const char *message;
        int frames;
    } cases[] = {{one_time_lost, "line 45: the gap from 0 to 1700000000", FRAMES + 1},
                 {one_time_late, "line 45: the gap from 19 to 99999", FRAMES + 1},
                 {with_a_pause, "split the file there", FRAMES},
                 {each_at_its_time, "round the times", 10 * FRAMES},
                 {ids_by_row, "--columns id=NAME", FRAMES}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *path = write_timed(cases[i].alter);
        expect_refusal(path, cases[i].message);
        g_autoptr(source) kept = open_with(path, (source_options){.verbatim = true});
        cr_expect_eq(kept->info.frames, cases[i].frames, "case %zu", i);
    }
}

Test(defaults, each_way_to_write_a_clock_gives_the_same_seconds)
{
    relabel *const clocks[] = {in_milliseconds, in_microseconds,    in_nanoseconds,
                               digits_at_noon,  digits_at_midnight, seconds_past_100};
    for (size_t i = 0; i < G_N_ELEMENTS(clocks); i++) {
        g_autoptr(source) from = open_with(write_timed(clocks[i]), (source_options){0});
        cr_expect_eq(from->info.frames, FRAMES, "case %zu", i);
        for (const frame *next = NULL; source_next(from, &next, NULL) == CROWDCUT_OK && next;)
            cr_assert(fabs(next->time_s - (double)next->index) < 1e-9 && next->ticks == 25 &&
                          next->x[0] == 1000 * next->index,
                      "case %zu", i);
    }
}

static void flat(G_GNUC_UNUSED int f, G_GNUC_UNUSED int id, double at[3])
{
    at[2] = 4;
}

static void heads(G_GNUC_UNUSED int f, G_GNUC_UNUSED int id, double at[3])
{
    at[2] = 1.5 + at[2] / 200;
}

static void hills(G_GNUC_UNUSED int f, G_GNUC_UNUSED int id, double at[3])
{
    at[2] = 300 + 0.1 * at[0] + 2 * sin(at[1] / 20);
}

static void slab(G_GNUC_UNUSED int f, G_GNUC_UNUSED int id, double at[3])
{
    at[2] /= 10;
}

static void storeys(G_GNUC_UNUSED int f, int id, double at[3])
{
    at[2] = 3 * (id % 4);
}

Test(defaults, only_a_real_spread_in_z_makes_three_dimensions)
{
    const struct {
        change *alter;
        int dimensions;
    } cases[] = {{NULL, 3}, {slab, 3}, {storeys, 3}, {flat, 2}, {heads, 2}, {hills, 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *path = write_table(cases[i].alter, true);
        for (int asked = 1; asked <= 3; asked++) {
            g_autoptr(source) from =
                open_with(path, (source_options){.dimensions = asked > 1 ? asked : 0});
            const frame *first = NULL;
            source_next(from, &first, NULL);
            cr_expect_eq(frame_dimensions(first), asked > 1 ? asked : cases[i].dimensions,
                         "case %zu", i);
            cr_expect_eq(world_dimensions(&from->info.world), frame_dimensions(first));
        }
    }
}

Test(defaults, a_recording_keeps_z_and_can_be_projected)
{
    const char *table = write_table(NULL, true);
    const char *trace = scratch_path("cube.trace");
    g_autoptr(source) recorded = open_with(table, (source_options){0});
    cr_assert_eq(trace_write(recorded, NULL, trace, NULL), CROWDCUT_OK);
    const source_options choices[] = {
        {0}, {.dimensions = 2}, {.periodic = "z", .world_axes = 3, .world = {0, 0, 0, 99, 99, 50}}};
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++) {
        g_autoptr(source) a = open_with(table, choices[i]);
        g_autoptr(source) b = open_with(trace, choices[i]);
        expect_same_world(a, b);
        cr_expect_eq(checksum(a), checksum(b), "case %zu", i);
    }
    g_autoptr(source) wrapped = open_with(trace, choices[2]);
    const frame *first = NULL;
    source_next(wrapped, &first, NULL);
    for (size_t i = 0; i < first->count; i++)
        cr_assert_lt(first->z[i] / wrapped->info.scale.per_unit, 50);
}

#define THREE_FRAMES(name, a, b, c) name ",id,x,y\n" a ",1,0,0\n" b ",1,1,0\n" c ",1,2,0\n"

Test(defaults, the_tick_comes_from_the_file_or_its_clock)
{
    const struct {
        const char *text;
        source_options options;
        double ticks;
        bool assumed;
    } cases[] = {
        {THREE_FRAMES("step", "0", "5", "10"), {0}, 5, false},
        {THREE_FRAMES("frame", "0", "10", "20"), {0}, 10, true},
        {THREE_FRAMES("frame", "0", "1", "2"), {0}, 1, true},
        {THREE_FRAMES("frame", "0", "1", "2"), {.frame_dt_s = 0.4}, 10, true},
        {THREE_FRAMES("time", "0", "1", "2"), {0}, 25, true},
        {THREE_FRAMES("time", "0", "0.01", "0.02"), {0}, 1, true},
        {THREE_FRAMES("time", "0", "1", "2"), {.ticks_per_frame = 3}, 3, false},
        {"<fcd-export><timestep time='0'><person id='a' x='1' y='2'/></timestep><timestep "
         "time='5'><person id='a' x='70' y='2'/></timestep></fcd-export>",
         {0},
         5,
         false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(source) from = open_with(scratch_write("t", cases[i].text), cases[i].options);
        cr_expect_eq(from->info.ticks_per_frame, cases[i].ticks, "case %zu", i);
        cr_expect_eq(from->info.ticks_assumed, cases[i].assumed, "case %zu", i);
    }
}

Test(defaults, midnight_is_passed_only_where_agents_carry_on_across_it)
{
    const char *const night = "time,id,x,y\n0:00:00,1,2,0\n0:00:01,1,3,0\n23:59:58,1,0,0\n"
                              "23:59:59,1,1,0\n";
    const char *const day = "time,id,x,y\n0:00:00,1,2,0\n0:00:01,1,3,0\n23:59:58,2,0,0\n"
                            "23:59:59,2,1,0\n0:00:01,3,0,0\n23:59:58,3,0,0\n";
    g_autoptr(source) joined = open_with(scratch_write("night", night), (source_options){0});
    for (const frame *next = NULL; source_next(joined, &next, NULL) == CROWDCUT_OK && next;)
        cr_expect(next->time_s == next->index && next->x[0] == 1000 * next->index);
    g_autoptr(source) apart = open_with(scratch_write("day", day), (source_options){0});
    cr_expect(notes(joined, "midnight") && !notes(apart, "midnight"));
}

Test(defaults, short_absences_are_counted)
{
    g_autoptr(GString) text = g_string_new("frame,id,x,y\n");
    for (int f = 0; f < 8; f++)
        for (int absence = 0; absence < 5; absence++)
            if (f < 2 || f >= 2 + absence)
                g_string_append_printf(text, "%d,%d,%d,0\n", f, absence, absence);
    g_autoptr(source) from = open_with(scratch_write("t", text->str), (source_options){0});
    cr_expect_eq(from->info.facts->dropouts, 2);
    cr_expect_eq(from->info.facts->agents, 5);
    cr_expect(notes(from, "2 times an agent vanishes"));
}
