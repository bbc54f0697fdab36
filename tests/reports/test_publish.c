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

Test(publish, the_answer_names_the_lead_its_main_cost_and_its_prices)
{
    invent_run("hall", "still", 1, 0.35, 0);
    invent_run("hall", "middle", 1, 0.1, 0.2);
    invent_run("hall", "eager", 1, 0.02, 0.36);
    expect_on_terminal("For hall on 4 ranks, at level sectors, middle has the lowest overhead, "
                       "30.0% against 35.0% for still, which makes its ticks 3.7% shorter. Its "
                       "largest cost is migration (67% of the overhead). It stays ahead at "
                       "migration prices from 200 to 500 agent steps (here 400).");
    expect_on_terminal("sectors  middle             30.0*        10.0 ");
    publish_with((publish_options){.plots = false});
    expect_in_file("tables.md", "| sectors | middle | **30.0** | 10.0 |");
    expect_in_file("tables.tex", "sectors & middle & \\textbf{30.0} & 10.0 &");
    cr_expect(!exists("report.html") && !exists("plots"));
}

Test(publish, seeds_give_intervals_everywhere_and_no_winner_by_chance)
{
    invent_run("hall", "a", 1, 0.1, 0);
    invent_run("hall", "a", 2, 0.3, 0);
    invent_run("hall", "b", 1, 0.3, 0);
    invent_run("hall", "b", 2, 0.2, 0);
    expect_on_terminal("there is no clear winner");
    expect_on_terminal("25.0 ±63.5~");
    publish_with((publish_options){.plots = true});
    expect_in_file("summary.csv", "hall,a,sectors,4,10,,10,5,2,0,2,,0,0,0.2,1.27062047362,");
    expect_in_file("report.html", "20.0<small> ± 127.1</small>");
    expect_in_file("plots/hall-overhead.dat", "1 127.1 0 20 20 20 # a");
    expect_in_file("plots/hall-overhead.gp", "set xrange [0:167.651]\nset xtics 50\n");
    expect_in_file("plots/hall-imbalance.dat", "# a\n0.5 0 0\n1.5 20 127.1\n2.5 40 254.1\n");
}

Test(publish, migrations_add_up_by_the_clock_or_else_by_frames)
{
    invent_run("timed", "a", 1, 0, 0.5);
    invent_run("untimed", "a", 1, 0, 0.5);
    ((source_result *)invented_results()->sources)[1].frame_dt_s = NAN;
    publish_with((publish_options){.plots = true});
    expect_in_file("plots/timed-migrations.dat", "0 0 0\n1 50 0\n2 100 0\n3 150 0\n");
    expect_in_file("plots/untimed-migrations.dat", "0 0 0\n25 50 0\n50 100 0\n75 150 0\n");
    expect_in_file("plots/untimed-migrations.svg", ">frame<");
}

Test(publish, a_study_in_which_everything_failed_says_why)
{
    invent_run("hall", "a", 1, 0, 0)->failure = "ran out of luck";
    invent_run("yard", "a", 1, 0, 0)->failure = "ran out of luck";
    expect_on_terminal("No partitioner finished");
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
    expect_in_file("plots/hall-by-ranks.dat", "# a\n2 20.4 0\n4 40.4 0\n\n\n# b\n2 80.4 0\n");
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
    expect_in_file("report.html", "<td>=&apos;`touch ran`&quot;1 &lt;b&gt;&amp;#x");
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
    expect_in_file("report.html", "<a href=\"plots/speed-up_8.svg\">");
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
