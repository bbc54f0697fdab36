/* Files that make one trace are joined, and separate runs are not. */
#include <criterion/criterion.h>
#include <glib/gstdio.h>

#include "scenarios/traces/series.h"
#include "scenarios/traces/single.h"
#include "tests/support/scratch.h"

enum { AGENTS = 8, FRAMES = 12, STEP = 200 };

/* Some frames of some agents of one run. */
typedef struct piece {
    int first, last;
    int rank, ranks; /* 0 ranks for all agents */
    int run;
    bool as_table, without_steps;
} piece;

static void enter_scratch(void)
{
    cr_assert_eq(g_chdir(scratch_folder()), 0);
}

TestSuite(series, .init = enter_scratch);

static void append_piece(GString *text, piece what)
{
    const int stride = MAX(what.ranks, 1);
    if (what.as_table)
        g_string_append(text, what.without_steps ? "id,x,y\n" : "step,id,x,y\n");
    for (int f = what.first; f <= what.last; f++) {
        if (!what.as_table)
            g_string_append_printf(
                text,
                "ITEM: TIMESTEP\n%d\nITEM: NUMBER OF ATOMS\n%d\nITEM: BOX BOUNDS "
                "ff ff pp\n0 99\n0 99\n-1 1\nITEM: ATOMS id x y\n",
                f * STEP, AGENTS / stride);
        for (int id = 0; id < AGENTS; id++) {
            if ((id + f / 4) % stride != what.rank)
                continue;
            if (what.as_table && !what.without_steps)
                g_string_append_printf(text, "%d,", f * STEP);
            g_string_append_printf(text, what.as_table ? "%d,%g,%d\n" : "%d %g %d\n", id + 1,
                                   id + 0.5 * f, 5 * id + 20 * what.run);
        }
    }
}

static void write_piece(piece what, const char *format, int a, int b)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) name = g_string_new(format);
    g_string_replace(name, "A", g_ascii_dtostr((char[32]){0}, 32, a), 0);
    g_string_replace(name, "B", g_ascii_dtostr((char[32]){0}, 32, b), 0);
    g_autofree char *folder = g_path_get_dirname(name->str);
    g_mkdir_with_parents(folder, 0700);
    append_piece(text, what);
    scratch_write(name->str, text->str);
}

static void expect_groups(const char *names, const char *expected)
{
    g_auto(GStrv) list = g_strsplit(names, " ", -1);
    g_auto(GStrv) sources = series_group((const char *const *)list, &(source_options){0});
    g_autofree char *found = g_strjoinv(" ", sources);
    cr_expect_str_eq(found, expected);
}

static void expect_whole_run(const char *name, int ranks, const source_options *options)
{
    crowdcut_error err;
    g_autoptr(source) from = NULL;
    source_options own = options ? *options : (source_options){0};
    own.own_frames = true;
    cr_assert_eq(source_open_once(name, &own, &from, &err), CROWDCUT_OK, "%s", err.message);
    cr_expect_eq(from->info.frames, FRAMES, "%s", name);
    cr_expect_eq(from->info.facts->rows, (int64_t)FRAMES * AGENTS, "%s", name);
    cr_expect_eq(from->info.ticks_per_frame, STEP, "%s", name);
    cr_expect_eq(from->info.recorded_ranks, ranks, "%s", name);
    for (const frame *next = NULL; source_next(from, &next, &err) == CROWDCUT_OK && next;) {
        cr_assert_eq(next->count, AGENTS, "%s", name);
        for (int i = 0; i < AGENTS; i++) {
            cr_assert_eq(next->x[i] / from->info.scale.per_unit, i + 0.5 * (double)next->index);
            cr_assert(!ranks || next->rank[i] == (i + next->index / 4) % ranks);
        }
    }
}

static void expect_refusal(const char *name, const char *words)
{
    crowdcut_error err;
    g_autoptr(source) from = NULL;
    cr_assert_neq(source_open_once(name, &(source_options){0}, &from, &err), CROWDCUT_OK);
    cr_expect(strstr(err.message, words), "%s", err.message);
}

Test(series, a_file_a_step_is_one_trace_by_folder_pattern_or_list)
{
    g_autoptr(GString) all = g_string_new("groups");
    for (int f = 0; f < FRAMES; f++) {
        write_piece((piece){f, f}, "post/dumpA.liggghts", f * STEP, 0);
        write_piece((piece){f, f, .as_table = true, true}, "tables/at_A.csv", f * STEP, 0);
        g_string_append_printf(all, " post/dump%d.liggghts", f * STEP);
    }
    scratch_write("post/log.lammps", "LAMMPS\n");
    scratch_write("tables/README.txt", "My run\n");
    expect_groups(all->str, "groups post/dump*.liggghts");
    expect_groups("post tables", "post tables");
    expect_groups("post/dump200.liggghts post/dump0.liggghts", "post/{dump0,dump200}.liggghts");
    expect_whole_run("post", 0, NULL);
    expect_whole_run("post/dump*.liggghts", 0, NULL);
    expect_whole_run("tables", 0, NULL);
    g_auto(GStrv) some = series_files("post/{dump0,dump200}.liggghts");
    cr_expect_eq(g_strv_length(some), 2);
}

Test(series, files_by_rank_give_the_ranks_too)
{
    for (int rank = 0; rank < 2; rank++) {
        write_piece((piece){0, FRAMES - 1, rank, 2}, "dump.A", rank, 0);
        write_piece((piece){0, FRAMES - 1, rank, 2, .as_table = true}, "rankA/out.csv", rank, 0);
        for (int f = 0; f < FRAMES; f++)
            write_piece((piece){f, f, rank, 2}, "both/d.A.B", f * STEP, rank);
    }
    expect_groups("dump.0 dump.1 rank0/out.csv rank1/out.csv both", "dump.* rank*/out.csv both");
    expect_whole_run("dump.%", 2, NULL);
    expect_whole_run("rank*/out.csv", 2, NULL);
    expect_whole_run("both", 2, NULL);
}

Test(series, a_name_may_hold_a_time_with_decimals)
{
    const char *const formats[] = {"quarters/t_A.B.csv", "tenths/t_A.B.csv"};
    for (int f = 0; f < FRAMES; f++) {
        const piece one = {f, f, .as_table = true, true};
        write_piece(one, formats[0], f / 4, (int[]){0, 25, 5, 75}[f % 4]);
        write_piece(one, formats[1], f / 10, f % 10);
        for (int rank = 0; rank < 2; rank++) {
            const piece own = {f, f, rank, 2, .as_table = true, true};
            write_piece(own, "by_step/s_A.B.csv", f * STEP, rank);
            write_piece(own, "by_rank/r_A.B.csv", rank, f * STEP);
        }
    }
    expect_groups("quarters tenths by_step by_rank", "quarters tenths by_step by_rank");
    expect_whole_run("quarters", 0, &(source_options){.ticks_per_frame = STEP});
    expect_whole_run("tenths", 0, &(source_options){.ticks_per_frame = STEP});
    expect_whole_run("by_step", 2, NULL);
    expect_whole_run("by_rank", 2, NULL);
}

Test(series, a_folder_hides_no_large_file_and_points_to_its_folders)
{
    for (int f = 0; f < 2; f++) {
        write_piece((piece){f, f, .as_table = true}, "mix/testA.csv", f, 0);
        write_piece((piece){f, f, .as_table = true}, "steps/A/pos.csv", f, 0);
    }
    write_piece((piece){0, 11, .run = 1, .as_table = true}, "mix/main.csv", 0, 0);
    scratch_write("mix/settings.csv", "seed\n1\n");
    expect_groups("mix", "mix/main.csv mix/test*.csv");
    expect_refusal("steps", "as 'steps/*/pos.csv'");
}

Test(series, restarts_may_overlap)
{
    for (int table = 0; table < 2; table++) {
        write_piece((piece){0, 7, .as_table = table}, table ? "part1.csv" : "first.dump", 0, 0);
        write_piece((piece){5, 11, .as_table = table}, table ? "part2.csv" : "again.dump", 0, 0);
    }
    expect_groups("first.dump again.dump part1.csv part2.csv", "{again,first}.dump part*.csv");
    expect_whole_run("{again,first}.dump", 0, NULL);
    expect_whole_run("part*.csv", 0, NULL);

    g_autoptr(GString) text = g_string_new(NULL);
    append_piece(text, (piece){0, 7});
    append_piece(text, (piece){5, 11});
    expect_whole_run(scratch_write("appended", text->str), 0, NULL);
}

Test(series, separate_runs_stay_apart)
{
    for (int run = 0; run < 2; run++) {
        write_piece((piece){0, 11, .run = run}, "runA.dump", run, 0);
        write_piece((piece){0, 11, .as_table = true}, "copyA.csv", run, 0);
        write_piece((piece){run, 11, .run = run, .as_table = true}, "lateA.csv", run, 0);
        write_piece((piece){6 * run, 6 * run + 5}, run ? "melt.dump" : "dam.dump", 0, 0);
        for (int f = 0; f < FRAMES; f++)
            write_piece((piece){f, f, .run = run}, "sweep/seedA_B", run, f * STEP);
    }
    const char *const files = "run0.dump run1.dump copy1.csv copy0.csv late0.csv late1.csv";
    expect_groups(files, files);
    expect_groups("dam.dump melt.dump", "dam.dump melt.dump");
    expect_groups("sweep", "sweep/seed0_* sweep/seed1_*");
    expect_refusal("run*.dump", "lines 10 of run0.dump and 10 of run1.dump");
}

Test(series, a_dump_of_two_runs_says_how_to_pick_one)
{
    g_autoptr(GString) text = g_string_new(NULL);
    append_piece(text, (piece){0, 3, .run = 1});
    append_piece(text, (piece){0, 11});
    expect_refusal(scratch_write("both", text->str), "--run 2");
    expect_whole_run("both", 0, &(source_options){.run = "2"});
}

Test(series, a_fault_names_its_file)
{
    for (int f = 0; f < FRAMES; f++)
        write_piece((piece){f, f}, "d/dump.A", f * STEP, 0);
    scratch_write("d/dump.2400", "");
    expect_refusal("d", "d/dump.2400: the file is truncated");
    expect_whole_run("d", 0, &(source_options){.allow_truncated = true});
}
