/* crowdcut benchmark: one partitioner against the best of its tuned peers. */
#include "harness/benchmark/ratios.h"
#include "harness/cli/options.h"
#include "harness/cli/progress.h"
#include "harness/results/campaign.h"
#include "partitioners/core/status.h"
#include "reports/thesis/published.h"

extern const command benchmark_command;

static void set_defaults(settings *settings)
{
    settings->subject = settings->subject ? settings->subject : "lookahead";
    settings->against = settings->against ? settings->against : "all";
    settings->seeds = settings->seeds ? settings->seeds : 3;
    if (settings->ranks.count == 0)
        settings->ranks = number_list_copy((const double[]){8, 32}, 2);
    if (settings->sources.count == 0)
        settings->sources = word_list_of("thesis");
}

/* Each of the five scenarios gets the options that follow `thesis`. */
static word_list spell_out_thesis(word_list typed)
{
    word_list sources = {0};
    for (size_t s = 0; s < typed.count; s++) {
        const bool all = g_regex_match_simple("^thesis($|:[a-z-]+=)", typed.at[s], G_REGEX_RAW, 0);
        for (int test = 0; all && test < THESIS_TESTS; test++) {
            g_autofree char *one =
                g_strconcat(thesis_test_names[test], typed.at[s] + strlen("thesis"), NULL);
            sources = word_list_plus(sources, one);
        }
        sources = all ? sources : word_list_plus(sources, typed.at[s]);
    }
    return sources;
}

/* All are set up before any runs, so that a fault in the last shows at once. */
static crowdcut_status set_up(const campaign *campaign, GPtrArray *sources, crowdcut_error *err)
{
    const settings *settings = campaign->settings;
    for (guint s = 0; s < settings->sources.count; s++) {
        g_autofree char *journal = g_strdup_printf("%s/source-%u", campaign->folder->work, s);
        benchmark_source *added = NULL;
        const crowdcut_status status = benchmark_source_create(
            settings, settings->sources.at[s], journal, campaign->pool, &added, err);
        g_ptr_array_add(sources, added);
        TRY(status);
    }
    return CROWDCUT_OK;
}

static crowdcut_status benchmark(campaign *campaign, crowdcut_error *err)
{
    settings *settings = campaign->settings;
    folder *folder = campaign->folder;
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(benchmark_source_destroy);
    set_defaults(settings);
    settings->sources = spell_out_thesis(settings->sources);
    /* It stays without runs, since each source has studies of its own. */
    TRY(study_create(settings, folder->work, &campaign->study, err));
    TRY(set_up(campaign, sources, err));
    TRY(campaign_begin(campaign, false, err));
    for (guint s = 0; s < sources->len; s++) {
        json_array_append_new(json_object_get(campaign->manifest, "sources"),
                              document_text(settings->sources.at[s]));
        TRY(benchmark_source_run(sources->pdata[s], err));
    }
    pool_dismiss(campaign->pool);

    g_autoptr(article) tables = article_create();
    ratios_write(sources, tables);
    g_autofree char *text = article_terminal(tables, terminal_has_colour());
    const results none = study_results(campaign->study);
    TRY(ratios_save(sources, folder->staging, err));
    TRY(publish(&none, &(publish_options){.opening = tables}, folder->staging, err));
    TRY(campaign_end(campaign, text, false, err));
    for (guint s = 0; s < sources->len; s++) {
        const GPtrArray *studies = ((const benchmark_source *)sources->pdata[s])->studies;
        for (guint p = 0; p < studies->len; p++)
            campaign->failed_runs += study_report_failures(studies->pdata[p]);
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
        {"subject", FIELD(subject), 'p', "NAME:KEY=VALUE",
         .help = "the partitioner under test (lookahead)"},
        {"against", FIELD(against), .argument = "NAME,...",
         .help = "its peers, as for compare's -p (all)", .repeats = true},
        {FIELD(plugins)},
        {FIELD(ranks), .help = "rank counts (8,32)"},
        {FIELD(seeds), .max = 1000, .help = "for the subject and the leading peers (3)"},
        {FIELD(costs), .help = "one profile, as for compare (walksim and heavy)"},
        {FIELD(out), .help = "the results folder"},
        {FIELD(force)},
        {0},
    },
};

const command benchmark_command = {
    .name = "benchmark",
    .arguments = "[SOURCE[:OPTION=VALUE...]...]",
    .summary = "Tests one partitioner against the best of its tuned peers.",
    .examples =
        "The source `thesis`, the default, stands for the five scenarios. An option after a "
        "colon holds for that source alone. Peers run at the subject's levels: at their own "
        "interval, on every frame, never again, and "
        "the better ones at further intervals. A scenario takes some minutes.\n\n"
        "Examples:\n"
        "  crowdcut benchmark thesis run.xml.gz:sector-size=25:view=20\n"
        "  crowdcut benchmark station --plugin mine.so -p mine --seeds 1",
    .max_arguments = SIZE_MAX,
    .options = {&benchmark_options, &movement_options, &trace_options, &jobs_options},
    .run = run,
};
