/* From the command line to settings, to lists of partitioners, and on to a worker. */
#include <criterion/criterion.h>

#include "harness/catalogue.h"
#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/results/study_file.h"
#include "harness/workers/batch.h"
#include "tests/support/command_line.h"
#include "tests/support/scratch.h"

Test(settings, lists_add_up_and_single_values_take_the_last)
{
    const settings parsed =
        compare_settings("groups --ranks 2,4 --seeds 3 --ranks=8 --seeds 5 -p a -p b");
    cr_assert_eq(parsed.ranks.count, 3);
    cr_expect_eq(parsed.ranks.at[2], 8);
    cr_expect_eq(parsed.seeds, 5);
    cr_expect_str_eq(parsed.partitioners, "a,b");
}

/* A value that the option takes, and that needs all its digits where it may have any. */
static char *sample_for(const option_spec *spec)
{
    const bool whole = spec->whole || spec->kind == OPTION_INT || spec->kind == OPTION_INT64;
    if (spec->choices)
        return g_strdup(spec->choices[1]);
    if (spec->kind == OPTION_SWITCH || spec->kind == OPTION_TEXT || spec->kind == OPTION_WORDS)
        return g_strdup(spec->argument ? "a 'b'\xff" : "");
    return g_strdup_printf("%.17g", whole ? spec->max : spec->min + (spec->max - spec->min) / 3e3);
}

Test(settings, every_shared_option_reaches_a_worker_unchanged)
{
    settings sent = settings_start("compare");
    for (const option_group *const *group = shared_options; *group; group++)
        for (const option_spec *spec = (*group)->options; spec->name; spec++) {
            g_autofree char *text = sample_for(spec);
            crowdcut_error err;
            cr_assert_eq(option_parse(spec, text, &sent, &err), CROWDCUT_OK, "%s", err.message);
        }
    settings_place(&sent, "a.so", "/there/a.so");
    g_autoptr(GBytes) packed = batch_pack(&(batch){.settings = &sent,
                                                   .source = "s",
                                                   .journal = "j",
                                                   .assignments = "",
                                                   .run_count = 1,
                                                   .runs = &(batch_run){.ranks = 5},
                                                   .partitioners = (const char *[]){"static"}});
    batch got;
    G_GNUC_UNUSED g_autoptr(GPtrArray) owned = batch_unpack(packed, &got);
    cr_expect_eq(got.runs->ranks, 5);
    cr_expect_eq(got.settings->linger, sent.linger);
    cr_expect_str_eq(settings_locate(got.settings, "a.so"), "/there/a.so");
    for (const option_group *const *group = shared_options; *group; group++)
        for (const option_spec *spec = (*group)->options; spec->name; spec++) {
            g_autofree char *before = option_format(spec, &sent);
            g_autofree char *after = option_format(spec, got.settings);
            cr_expect(before && g_strcmp0(before, after) == 0, "--%s", spec->name);
        }
}

Test(settings, the_command_line_outranks_a_study_file)
{
    const char *path = scratch_write(
        "study.json",
        "{\"format\": \"crowdcut-study\", \"version\": 1, \"sources\": [\"chaos\"],"
        " \"settings\": {\"ranks\": [2, 3], \"seeds\": 4, \"geometry\": \"hall.wkt\"}}");
    settings parsed = compare_settings("--seeds 9");
    cr_assert_eq(study_file_load(&compare_command, path, NULL, &parsed, NULL), CROWDCUT_OK);
    cr_expect(parsed.seeds == 9 && parsed.ranks.count == 2);
    cr_expect_str_eq(parsed.sources.at[0], "chaos");
    cr_expect_str_eq(settings_locate(&parsed, parsed.source.geometry), scratch_path("hall.wkt"));
}

static void expect_expansion(const char *list, const char *expected)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    crowdcut_error err;
    g_autofree char *got = catalogue_list(&(settings){0}, list, texts, &err) == CROWDCUT_OK
                               ? g_strjoinv(" ", (char **)texts->pdata)
                               : g_strdup(err.message);
    cr_expect(g_str_has_prefix(got, expected), "%s gave %s", list, got);
}

Test(settings, sets_and_sweeps_are_spelt_out)
{
    expect_expansion("qhull:a=1/2 : b=3/4",
                     "qhull:a=1:b=3 qhull:a=1:b=4 qhull:a=2:b=3 qhull:a=2:b=4");
    expect_expansion("hybrid,thesis", "hybrid kmeans qhull peschlow bisection");
    expect_expansion("given:file=runs/a.csv", "given:file=runs/a.csv");
    expect_expansion("qhull:a=1,2", "'2' is no partitioner");
    expect_expansion(",", "',' names no partitioner");
}
