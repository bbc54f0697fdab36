#include <criterion/criterion.h>
#include <math.h>

#include "plots/chart.h"
#include "reports/article/article.h"
#include "reports/publish.h"
#include "tests/support/invented.h"
#include "tests/support/scratch.h"

static void publish_with(publish_options options)
{
    crowdcut_error err;
    options.jobs = 2;
    cr_assert_eq(publish(invented_results(), &options, scratch_folder(), &err), CROWDCUT_OK, "%s",
                 err.message);
}

static bool exists(const char *name)
{
    return g_file_test(scratch_path(name), G_FILE_TEST_EXISTS);
}

static void expect_in_file(const char *name, const char *part)
{
    g_autofree char *text = NULL;
    cr_assert(g_file_get_contents(scratch_path(name), &text, NULL, NULL), "no %s", name);
    cr_expect(strstr(text, part), "no '%s' in %s: %.2000s", part, name, text);
}

static void expect_on_terminal(const char *part)
{
    g_autofree char *text = publish_terminal(invented_results(), false);
    cr_expect(strstr(g_strdelimit(text, "\n", ' '), part), "no '%s' in: %s", part, text);
}

static void expect_everywhere(const char *part)
{
    expect_on_terminal(part);
    publish_with((publish_options){.plots = false});
    expect_in_file("tables.md", part);
    expect_in_file("tables.tex", part);
}

static void expect_no_answer(void)
{
    g_autofree char *text = publish_terminal(invented_results(), false);
    cr_expect(!strstr(text, "If your") && !strchr(text, '*'), "%s", text);
}

static source_result *source_at(size_t index)
{
    return (source_result *)&invented_results()->sources[index];
}

Test(publish, a_single_frame_gets_no_verdict)
{
    invent_run("runs/dump.0", "a", 1, 0.1, 0);
    invent_run("runs/dump.0", "b", 1, 0.2, 0);
    source_at(0)->frames = 1;
    expect_everywhere("No verdict on dump.0");
    expect_no_answer();
}

Test(publish, an_assumed_value_that_decides_comes_first)
{
    invent_run("hall", "a", 1, 0.1, 0);
    source_at(0)->caveats = (const char *const[]){"With 10 ticks, b wins.", NULL};
    expect_everywhere("With 10 ticks, b wins.");
    g_autofree char *text = NULL;
    cr_assert(g_file_get_contents(scratch_path("tables.md"), &text, NULL, NULL));
    cr_expect(g_str_has_prefix(text, "> With 10 ticks"), "%s", text);
}

Test(publish, a_winner_that_is_slower_than_one_rank_is_not_advised)
{
    invent_run("hall", "a", 1, 7, 0)->value[METRIC_CALLS] = 1;
    invent_run("hall", "b", 1, 8, 0);
    expect_everywhere("stay on one rank. Even the best, a, is slower on 4 ranks, with a predicted "
                      "speed-up of 0.5.");
    expect_everywhere("It was called only once");
}

Test(publish, ranks_that_gain_next_to_nothing_are_not_advised)
{
    invent_run("hall", "a", 1, 1, 1.6);
    expect_everywhere("stay on one rank. a is hardly faster on 4 ranks");
    /* Two doublings pay from a speed-up of 1 / 0.81 on, which is an overhead of 2.24. */
    expect_in_file("tables.md", "| 400 | above 310 |");
}

Test(publish, an_untested_lead_of_under_one_percent_is_not_clear)
{
    invent_run("hall", "a", 1, 0.3, 0);
    invent_run("hall", "b", 1, 0.31, 0);
    invent_run("hall", "c", 1, 0.32, 0);
    expect_everywhere("use a on 4 ranks, though it is not clearly ahead of b. It");
}

Test(publish, hindsight_is_marked_and_never_competes)
{
    invent_run("hall", "planned", 1, 0.1, 0)->hindsight = true;
    invent_run("hall", "a", 1, 0.2, 0);
    invent_run("hall", "b", 1, 0.3, 0);
    expect_everywhere("use a on 4 ranks. It");
    expect_everywhere("hindsight do not compete");
    expect_in_file("tables.md", "| planned (hindsight) | 440 | 3.64 | 90.9 | 10.0 |");
}

Test(publish, level_regions_has_no_columns_about_sectors_and_its_pairs_take_time)
{
    run_result *run = invent_run("hall", "a", 1, 0.25, 0);
    run->level = CROWDCUT_LEVEL_REGIONS;
    run->value[METRIC_SUBSCRIBED] = run->value[METRIC_CUT] = NAN;
    run->value[METRIC_MEAN_WORK] = 600;
    publish_with((publish_options){.plots = false});
    expect_in_file("tables.md", "| regions | a | 750 | 3.20 |");
    expect_in_file("tables.md", "| halo (agents) | pairs max");
}

Test(publish, ranks_without_agents_are_said)
{
    invent_run("hall", "a", 1, 1, 0)->value[METRIC_EMPTY_RANKS] = 1.5;
    invent_run("hall", "b", 1, 2, 0)->value[METRIC_EMPTY_RANKS] = 2;
    expect_everywhere("On average, 1.5 of the 4 ranks have no agents.");
    expect_on_terminal("in a mean frame: a 1.5, b 2.0.");
}

Test(publish, roads_have_a_cut_and_no_sector_size)
{
    invent_run("town", "a", 1, 0.1, 0)->value[METRIC_CUT] = 47.5;
    source_at(0)->on_graph = true;
    expect_on_terminal("47.5");
    expect_everywhere("view radius 5.");
}

Test(publish, a_survivor_is_no_winner)
{
    invent_run("hall", "a", 1, 0, 0)->failure = "crashed";
    invent_run("hall", "b", 1, 0, 0)->failure = "crashed";
    invent_run("hall", "c", 1, 0.2, 0);
    expect_everywhere("2 of 3 runs failed, so a and b could not compete");
    expect_everywhere("c has no rival here");
}

Test(publish, the_answer_picks_the_ranks_by_time_and_not_by_overhead)
{
    for (int ranks = 4; ranks <= 16; ranks *= 2)
        for (int i = 0; i < 2; i++) {
            run_result *run = invent_run("hall", i ? "b" : "a", 1, ranks / 64.0 + i, 0);
            run->ranks = ranks;
            run->value[METRIC_MEAN_LOAD] = run->value[METRIC_MEAN_WORK] = 1600.0 / ranks;
        }
    invented_results()->agent_us = 20;
    expect_everywhere("use a on 16 ranks. It is predicted to run 12.8 times as fast");
    expect_in_file("tables.md", "| **16** | sectors | a | 2.5 | 12.80 | 80.0 | 25.0 |");
}

Test(publish, a_mean_over_sources_comes_with_the_worst)
{
    invent_run("hall", "a", 1, 0, 0);
    invent_run("yard", "a", 1, 3, 0);
    expect_everywhere("2 times as fast as on one rank, an efficiency of 50");
    expect_everywhere("(geometric mean over 2 sources; at worst 1 times, on yard).");
}

Test(publish, files_of_one_name_keep_their_paths)
{
    invent_run("monday/run.csv", "a", 1, 0.1, 0);
    invent_run("friday/run.csv", "a", 1, 0.1, 0);
    invent_run("/far/away/other.csv", "a", 1, 0.1, 0);
    expect_everywhere("Over 3 sources on 4 ranks");
    expect_in_file("tables.md", "## friday/run.csv on 4 ranks");
    expect_in_file("tables.md", "## other.csv on 4 ranks");
}

Test(publish, an_overhead_that_prints_as_zero_has_no_largest_cost)
{
    invent_run("hall", "a", 1, 0.0004, 0);
    expect_on_terminal("a has an overhead of 0.0%. It was called only once");
}

Test(publish, the_answer_names_the_lead_its_main_cost_and_its_prices)
{
    invent_run("hall", "still", 1, 0.35, 0);
    invent_run("hall", "middle", 1, 0.1, 0.2);
    invent_run("hall", "eager", 1, 0.02, 0.36);
    expect_everywhere(
        "use middle on 4 ranks. It is predicted to run 3.08 times as fast as on one rank");
    expect_on_terminal("middle has an overhead of 30.0% against 35.0% for still, which makes its "
                       "ticks 3.7% shorter. Its largest cost is migration (67% of the overhead).");
    expect_everywhere("200 to 500");
    expect_in_file("tables.md", "| migration | an agent changing rank | 400 | 200 to 500 |");
    expect_on_terminal("sectors  middle               520      3.08        76.9      30.0*");
    expect_in_file("tables.md", "| sectors | middle | 520 | 3.08 | 76.9 | **30.0** | 10.0 |");
    expect_in_file("tables.tex", "sectors & middle & 520 & 3.08 & 76.9 & \\textbf{30.0} & 10.0 &");
    expect_in_file("tables.tex", "\n &  & agent steps &  & \\% &");
    expect_in_file("tables.tex", "-{}-costs sets yours");
    cr_expect(!exists("report.html") && !exists("plots"));
}

Test(publish, seeds_give_intervals_everywhere_and_no_winner_by_chance)
{
    invent_run("hall", "a", 1, 0.1, 0);
    invent_run("hall", "a", 2, 0.3, 0);
    invent_run("hall", "b", 1, 0.3, 0);
    invent_run("hall", "b", 2, 0.2, 0);
    expect_everywhere("though it is not clearly ahead of b.");
    expect_on_terminal("25.0 ±63.5~");
    publish_with((publish_options){.plots = true});
    expect_in_file("summary.csv", ",2,0,2,,0,0,0.2,1.27062047362,");
    expect_in_file("report.html", "20.0<small> ± 127.1</small>");
    expect_in_file("plots/hall-overhead.dat", "1 127.1 0 20 20 20 # a");
    expect_in_file("plots/hall-overhead.gp", "set xrange [0:167.651]\nset xtics 50\n");
    expect_in_file("plots/hall-imbalance.dat", "# a\n0.5 0 0\n1.5 20 127.1\n2.5 40 254.1\n");
}

Test(publish, migrations_add_up_by_the_clock_or_else_by_frames)
{
    invent_run("timed", "a", 1, 0, 0.5);
    invent_run("untimed", "a", 1, 0, 0.5);
    source_at(1)->frame_dt_s = NAN;
    publish_with((publish_options){.plots = true});
    expect_in_file("plots/timed-migrations.dat", "0 0 0\n1 50 0\n2 100 0\n3 150 0\n");
    expect_in_file("plots/untimed-migrations.dat", "0 0 0\n25 50 0\n50 100 0\n75 150 0\n");
    expect_in_file("plots/untimed-migrations.svg", ">frame<");
}

Test(publish, a_study_in_which_everything_failed_says_why)
{
    invent_run("hall", "a", 1, 0, 0)->failure = "ran out of luck";
    invent_run("yard", "a", 1, 0, 0)->failure = "ran out of luck";
    expect_on_terminal("2 of 2 runs failed");
    expect_no_answer();
    publish_with((publish_options){.plots = true});
    expect_in_file("report.html", "a failed: ran out of luck");
}

Test(publish, a_sweep_of_2000_runs_plots_the_best_along_each_axis)
{
    static const char *const typed[] = {"a:slack=0.1", "a:slack=0.2", "a:slack=0.4", "b"};
    for (int i = 0; i < 2000; i++) {
        const int which = i % 4, ranks = 2 << (i / 4 % 2), every = 1 + i / 8;
        run_result *run =
            invent_run("hall", typed[which], 1, 0.1 * (1 + which) * ranks, 1.0 / every);
        run->ranks = ranks;
        run->every = every;
    }
    publish_with((publish_options){.plots = true});
    expect_in_file("plots/hall-by-ranks.dat",
                   "# a\n2 1.66113 0\n4 2.849 0\n\n\n# b\n2 1.10865 0\n");
    expect_in_file("plots/hall-on-4-ranks-by-slack.dat", "0.1 40.4 0\n0.2 80.4 0\n0.4 120.4 0\n");
    expect_in_file("plots/hall-on-2-ranks-by-every.dat", "# a\n1 120 0\n2 70 0\n");
    expect_in_file("report.html", "These are the best 250 of 1000");
    cr_expect(!exists("plots/hall-by-view.svg"));
}

Test(publish, names_stay_text_in_every_format)
{
    const char *name = "='`touch ran`\"1\n<b>&#x @a %s {$_} \\ \xff";
    invent_run(name, name, 1, 0.1, 0.1);
    publish_with((publish_options){.plots = true, .pdf = true});
    cr_expect(!exists("plots/ran") && !exists("ran"));
    const char *in_svg = "='`touch ran`\"1 &lt;b>&amp;\u200b#x @a %s {$_} \\ \ufffd";
    expect_in_file("plots/touch-ran-1-b-x-a-s-halo.svg", in_svg);
    expect_in_file("plots/touch-ran-1-b-x-a-s-overhead.svg", "@a %s {$_} \\ \ufffd<");
    expect_in_file("plots/touch-ran-1-b-x-a-s-halo.pdf", "%PDF");
    expect_in_file("report.html", ">=&apos;`touch ran`&quot;1 &lt;b&gt;&amp;#x");
    expect_in_file("tables.md", "| ='\\`touch ran\\`\"1 \\<b\\>\\&\\#x");
    expect_in_file("tables.tex", "\\&\\#x @a \\%s \\{\\$\\_\\} \\textbackslash{}");
    expect_in_file("summary.csv", "\n\"'='`touch");
}

Test(publish, a_command_adds_its_own_sections_even_without_runs)
{
    g_autoptr(article) own = article_create();
    article_add(own, BLOCK_HEADING, "Scaling");
    article_add(own, BLOCK_CODE, "one\n\ttwo\n");
    table *rows = article_table(own, "Bytes");
    table_add_column(rows, "bytes", 0);
    table_add_number(rows, 1234567, NAN);
    for (int copy = 0; copy < 2; copy++) {
        chart *lines = chart_begin(&(chart_options){CHART_POINTS, "speed-up", .log_y = true});
        chart_series(lines, "measured", 0);
        chart_point(lines, 2, 1.9, NAN);
        article_figure(own, chart_finish(lines), "Speed-up");
    }
    publish_with((publish_options){.plots = true, .sections = own});
    expect_in_file("report.html", "1,234,567");
    expect_in_file("tables.md",
                   "## Scaling\n\n    one\n     two\n\n| bytes |\n|--:|\n| 1,234,567 |\n");
    cr_expect(exists("plots/speed-up.png") && exists("plots/speed-up_2.png"));
}

Test(publish, plots_get_only_the_room_that_the_rest_of_the_page_leaves)
{
    g_autoptr(article) own = article_create();
    g_autofree char *filler = g_strnfill(7500000 - 30000, 'x');
    for (int copy = 0; copy < 8; copy++) {
        chart *lines = chart_begin(&(chart_options){CHART_POINTS, "speed-up", .log_y = true});
        chart_series(lines, "measured", 0);
        chart_point(lines, 2, 1.9, NAN);
        article_figure(own, chart_finish(lines), "Speed-up");
    }
    article_add(own, BLOCK_TEXT, "%s", filler);
    publish_with((publish_options){.plots = true, .sections = own});
    expect_in_file("report.html", "<code>plots/speed-up.svg</code>");
    expect_in_file("report.html", "In the results folder: <code>plots/speed-up_8.svg");
}

Test(publish, standard_input_is_called_so)
{
    invent_run("-", "a", 1, 0.1, 0);
    invent_run("-", "a", 1, 0.2, 0)->ranks = 8;
    expect_on_terminal("standard input on 4 ranks");
    publish_with((publish_options){.plots = true});
    expect_in_file("report.html", "<h1>Partitioners on standard input</h1>");
    expect_in_file("plots/standard-input-by-ranks.svg", "standard input");
    expect_in_file("summary.csv", "\n'-,a,");
}

Test(publish, a_missing_gnuplot_is_named_with_the_remedy)
{
    crowdcut_error err;
    g_setenv("PATH", scratch_folder(), true);
    cr_expect_eq(publish_check(&(publish_options){.plots = false}, &err), CROWDCUT_OK);
    cr_assert_eq(publish_check(&(publish_options){.plots = true}, &err), CROWDCUT_ERR_SYSTEM);
    cr_expect(strstr(err.message, "--no-plots"));
}

Test(publish, a_shorter_file_replaces_a_longer_one)
{
    g_autofree char *old = g_strnfill(10000, '?');
    g_autofree char *text = NULL;
    scratch_write("tables.md", old);
    publish_with((publish_options){.plots = false});
    cr_assert(g_file_get_contents(scratch_path("tables.md"), &text, NULL, NULL));
    cr_expect_null(strchr(text, '?'));
}
