/* crowdcut benchmark: one partitioner against the best of its tuned peers. */
#include "harness/benchmark/scoreboard.h"
#include "harness/cli/options.h"
#include "harness/cli/progress.h"
#include "harness/results/campaign.h"
#include "partitioners/core/status.h"
#include "reports/thesis/published.h"

extern const command benchmark_command;

static void set_defaults(settings *settings)
{
    settings_set_default(settings, "subject", "lookahead");
    settings_set_default(settings, "against", "all");
    settings_set_default(settings, "ranks", "8,32");
    settings_set_default(settings, "seeds", "3");
    if (settings->arguments->len == 0)
        g_ptr_array_add(settings->arguments, g_strdup("thesis"));
}

/* Each of the five scenarios gets the options that follow `thesis`. */
static void spell_out_thesis(GPtrArray *sources)
{
    for (guint s = sources->len; s-- > 0;) {
        if (!g_regex_match_simple("^thesis($|:[a-z-]+=)", sources->pdata[s], G_REGEX_RAW, 0))
            continue;
        g_autofree char *typed = g_ptr_array_steal_index(sources, s);
        for (int test = 0; test < THESIS_TESTS; test++)
            g_ptr_array_insert(
                sources, (int)s + test,
                g_strconcat(thesis_test_names[test], typed + strlen("thesis"), NULL));
    }
}

/* All are set up before any is played, so that a fault in the last shows at once. */
static crowdcut_status set_up(const settings *settings, const folder *folder, GPtrArray *matches,
                              crowdcut_error *err)
{
    for (guint s = 0; s < settings->arguments->len; s++) {
        g_autofree char *journal = g_strdup_printf("%s/source-%u", folder->work, s);
        match *added = NULL;
        const crowdcut_status status =
            match_create(settings, settings->arguments->pdata[s], journal, &added, err);
        g_ptr_array_add(matches, added);
        TRY(status);
        settings_locate(settings, added->name); /* for the manifest's list of inputs */
    }
    return CROWDCUT_OK;
}

static crowdcut_status benchmark(campaign *campaign, crowdcut_error *err)
{
    settings *settings = campaign->settings;
    folder *folder = campaign->folder;
    g_autoptr(GPtrArray) matches = g_ptr_array_new_with_free_func((GDestroyNotify)match_destroy);
    set_defaults(settings);
    spell_out_thesis(settings->arguments);
    /* It stays without runs, which are the matches'. */
    TRY(study_create(settings, folder->work, &campaign->study, err));
    TRY(set_up(settings, folder, matches, err));
    TRY(campaign_begin(campaign, false, err));
    for (guint m = 0; m < matches->len; m++) {
        json_array_append_new(json_object_get(campaign->manifest, "sources"),
                              document_text(settings->arguments->pdata[m]));
        TRY(match_play(matches->pdata[m], campaign->pool, err));
    }
    pool_dismiss(campaign->pool);

    g_autoptr(article) tables = article_create();
    scoreboard_write(matches, tables);
    g_autofree char *text = article_terminal(tables, terminal_has_colour());
    const results none = study_results(campaign->study);
    TRY(scoreboard_save(matches, folder->staging, err));
    TRY(publish(&none, &(publish_options){.opening = tables}, folder->staging, err));
    TRY(campaign_end(campaign, text, false, err));
    for (guint m = 0; m < matches->len; m++) {
        const match *played = matches->pdata[m];
        for (int profile = 0; profile < played->profiles; profile++)
            campaign->failed_runs += study_report_failures(played->studies[profile]);
    }
    return CROWDCUT_OK;
}

static exit_code run(settings *settings)
{
    return campaign_run(&benchmark_command, settings, benchmark);
}

static const option_group benchmark_options = {
    "Benchmark:",
    (const option_spec[]){
        {"subject", 'p', "NAME:KEY=VALUE", .help = "the partitioner under test (lookahead)"},
        {"against", .argument = "NAME,...", .help = "its peers, as for compare's -p (all)",
         .repeats = true},
        {"plugin", .argument = "FILE.so", .help = "loads a partitioner", .repeats = true,
         .names_files = true},
        {"ranks", .argument = "K,...", .help = "rank counts (8,32)", .repeats = true},
        {"seeds", .argument = "N", .help = "for the subject and the leading peers (3)"},
        {"costs", .argument = "COSTS", .help = "one profile, as for compare (walksim and heavy)",
         .names_files = true},
        {"out", 'o', "DIR", "the results folder", .incidental = true},
        {"force", .help = "replaces the results in that folder", .incidental = true},
        {0},
    },
};

const command benchmark_command = {
    .name = "benchmark",
    .arguments = "[SOURCE[:OPTION=VALUE...]...]",
    .summary = "Tests one partitioner against the best of its tuned peers.",
    .examples =
        "The source `thesis`, the default, stands for the five scenarios. An option after a "
        "colon holds for that source alone. Each peer runs at four intervals, and the "
        "leaders at further ones until neither neighbour is better. A scenario takes some "
        "minutes.\n\n"
        "Examples:\n"
        "  crowdcut benchmark thesis run.xml.gz:sector-size=25:view=20\n"
        "  crowdcut benchmark station --plugin mine.so -p mine --seeds 1",
    .max_arguments = SIZE_MAX,
    .options = {&benchmark_options, &movement_options, &trace_options, &jobs_options},
    .run = run,
};
