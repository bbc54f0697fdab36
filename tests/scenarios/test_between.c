/* Frames between frames: where they lie, what they count for, and when there are none. */
#include <criterion/criterion.h>
#include <math.h>

#include "scenarios/traces/between.h"
#include "scenarios/traces/single.h"
#include "tests/support/scratch.h"

enum { SIDE = 10, AGENTS = SIDE * SIDE, FRAMES = 4, JUMPER = AGENTS, LEAVER, LATECOMER };

/* A block of agents, 1 apart, that moves along x. One more jumps, one leaves and one comes. */
static source *open_block(double stride, int steps, source_options options)
{
    g_autoptr(GString) text = g_string_new("step,id,x,y\n");
    for (int f = 0; f < FRAMES; f++) {
        for (int id = 0; id < AGENTS; id++)
            g_string_append_printf(text, "%d,%d,%g,%d\n", f * steps, id, id % SIDE + stride * f,
                                   id / SIDE);
        if (!options.periodic)
            g_string_append_printf(text, "%d,%d,%d,0\n%d,%d,3,3\n", f * steps, JUMPER, f % 2 * 45,
                                   f * steps, f < 2 ? LEAVER : LATECOMER);
    }
    crowdcut_error err;
    source *opened = NULL;
    options.own_frames = options.verbatim = true;
    cr_assert_eq(source_open_once(scratch_write("block", text->str), &options, &opened, &err),
                 CROWDCUT_OK, "%s", err.message);
    return between_open(opened);
}

static const frame *next_of(source *from)
{
    const frame *next = NULL;
    cr_assert_eq(source_next(from, &next, NULL), CROWDCUT_OK);
    return next;
}

Test(between, added_frames_lie_on_straight_lines_and_share_the_ticks)
{
    g_autoptr(source) from = open_block(5, 100, (source_options){0});
    const double per_unit = from->info.scale.per_unit;
    cr_assert(from->info.adds_frames && from->info.frames == FRAMES && !next_of(from)->between);
    double tick = 0;
    int64_t own = 1;
    int added = 0;
    double piece = 0;
    for (const frame *next; (next = next_of(from)); own += !next->between) {
        tick += next->ticks;
        piece = fmax(piece, next->ticks);
        added += next->between;
        cr_assert_eq(next->index, own);
        cr_assert_geq(next->ticks, 1);
        cr_assert(next->between || fabs(tick - 100 * (double)own) < 1e-9, "tick %g", tick);
        /* The last added frame is one tick before the own, and stands for half a piece. */
        const bool is_last = next->between && next->ticks < piece;
        const double moved = 0.05 * (is_last ? 100 * (double)own - 1 : tick);
        cr_assert_float_eq(next->x[7] / per_unit, 7 + moved, 1e-3, "tick %g", tick);
        const int64_t shown = own - next->between;
        cr_assert_eq(next->x[JUMPER] / per_unit, shown % 2 * 45);
        cr_assert_eq(next->id[JUMPER + 1], shown < 2 ? LEAVER : LATECOMER);
    }
    cr_expect(own == FRAMES && added >= 4 * (FRAMES - 1), "%d added", added);
}

Test(between, an_agent_takes_the_short_way_round)
{
    g_autoptr(source) from = open_block(
        4, 100, (source_options){.periodic = "x", .world_axes = 2, .world = {0, 0, 10, 10}});
    const double per_unit = from->info.scale.per_unit;
    cr_assert(from->info.adds_frames);
    double before = next_of(from)->x[8] / per_unit;
    for (const frame *next; (next = next_of(from));) {
        const double x = next->x[8] / per_unit;
        cr_assert(x >= 0 && x < 10 && fmod(x - before + 10, 10) < 1, "from %g to %g", before, x);
        before = x;
    }
}

Test(between, there_is_at_most_one_frame_a_tick)
{
    g_autoptr(source) from = open_block(9, 3, (source_options){0});
    int count = 0;
    for (const frame *next; (next = next_of(from)); count++)
        cr_assert_eq(next->ticks, 1);
    cr_expect_eq(count, 1 + 3 * (FRAMES - 1));
}

Test(between, a_dense_trace_stays_as_it_is)
{
    g_autoptr(source) slow = open_block(0.5, 100, (source_options){0});
    g_autoptr(source) each_tick = open_block(5, 1, (source_options){0});
    cr_expect(!slow->info.adds_frames && !each_tick->info.adds_frames);
    cr_expect_eq(next_of(slow)->ticks, 100);
}

Test(between, unrelated_frames_are_not_joined_by_lines)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) text = g_string_new("step,id,x,y\n");
    for (int row = 0; row < FRAMES * 500; row++)
        g_string_append_printf(text, "%d,%d,%d,%d\n", row / 500 * 1000, row % 500,
                               g_rand_int_range(random, 0, 99), g_rand_int_range(random, 0, 99));
    source *opened = NULL;
    source_open_once(scratch_write("gas", text->str), &(source_options){.own_frames = true},
                     &opened, NULL);
    g_autoptr(source) from = between_open(opened);
    for (const frame *next; (next = next_of(from));)
        cr_assert(!next->between);
}

Test(between, a_short_stride_counts_only_where_frames_are_many_ticks_apart)
{
    g_autoptr(source) close = open_block(2, 100, (source_options){0});
    g_autoptr(source) apart = open_block(2, 250, (source_options){0});
    cr_expect(!close->info.adds_frames && apart->info.adds_frames);
}

Test(between, jitter_through_a_periodic_face_is_no_stride)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int f = 0; f < FRAMES; f++) {
        g_string_append_printf(text,
                               "ITEM: TIMESTEP\n%d\nITEM: NUMBER OF ATOMS\n%d\nITEM: BOX BOUNDS pp "
                               "pp pp\n0 10\n0 10\n-1 1\nITEM: ATOMS id x y\n",
                               500 * f, AGENTS);
        for (int id = 0; id < AGENTS; id++)
            g_string_append_printf(text, "%d %g %g\n", id, f % 2 ? 9.99 : 0.01, 0.1 * id);
    }
    g_autoptr(source) from = NULL;
    source_open_once(scratch_write("rest.dump", text->str), &(source_options){0}, &from, NULL);
    cr_expect_float_eq(from->info.stride, 0.02, 1e-6);
}
