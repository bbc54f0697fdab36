/* crowdcut tune: searches for the best partitioner and settings. */
#include "harness/cli/options.h"
#include "harness/cli/progress.h"
#include "harness/results/campaign.h"
#include "harness/study/matrix.h"
#include "harness/tune/advice.h"
#include "partitioners/core/status.h"
#include "reports/run_tables.h"

extern const command tune_command;

enum { DEFAULT_BUDGET = 120, DEFAULT_SEEDS = 3, MAX_BUDGET = 20000, LEAST_FRAMES = 6 };

static crowdcut_status read_budget(const settings *settings, tuning_terms *terms,
                                   crowdcut_error *err)
{
    const bool timed = settings->seconds > 0;
    if (timed && settings->resume)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "a search by --seconds cannot resume; give it --runs instead");
    terms->seeds = settings->seeds ? (guint)settings->seeds : DEFAULT_SEEDS;
    terms->budget = settings->runs ? (guint)settings->runs : timed ? MAX_BUDGET : DEFAULT_BUDGET;
    terms->seconds = settings->seconds;
    return CROWDCUT_OK;
}

static crowdcut_status add_source(study *study, crowdcut_error *err)
{
    const char *name = study->settings->sources.at[0];
    TRY(options_check_single(study->settings, "view", study->settings->views, err));
    TRY(study_add_source(study, name, err));
    const source_result *source = study_source_result_at(study, 0);
    if (source->view_assumed)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "%s does not say how far agents see, and the best settings depend on "
                             "that; give it as --view",
                             name);
    if (source->frames < LEAST_FRAMES)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "%s has too few frames to search on some and confirm on others; give "
                             "%d or more, or use compare",
                             name, LEAST_FRAMES);
    return CROWDCUT_OK;
}

static crowdcut_status write_results(const tuning_terms *terms, guint first_whole, article *advice,
                                     const char *staging, crowdcut_error *err)
{
    study *study = terms->study;
    TRY(study_load_steps(study, first_whole, err));
    publish_options publishing;
    TRY(options_for_publishing(study->settings, &publishing, err));
    publishing.opening = advice;
    results searched = study_results(study);
    results finals = searched;
    searched.run_count = first_whole;
    finals.runs += first_whole;
    finals.run_count -= first_whole;
    TRY(run_tables_write_runs(&searched, staging, "search.csv", err));
    TRY(run_tables_write(&finals, staging, err));
    return publish(&finals, &publishing, staging, err);
}

static crowdcut_status search(tuning_terms *terms, const GArray *ranks, tuning *tunings,
                              guint *first_whole, crowdcut_error *err)
{
    terms->seconds /= ranks->len;
    for (guint r = 0; r < ranks->len; r++)
        TRY(tuning_search(terms, (int)g_array_index(ranks, double, r), &tunings[r], err));
    return tuning_confirm(terms, tunings, ranks->len, first_whole, err);
}

static crowdcut_status search_and_advise(campaign *campaign, tuning_terms *terms,
                                         const GArray *ranks, crowdcut_error *err)
{
    g_autofree tuning *tunings = g_new(tuning, ranks->len);
    guint first_whole = 0;
    const crowdcut_status status = search(terms, ranks, tunings, &first_whole, err);
    if (status != CROWDCUT_OK && status != CROWDCUT_ERR_SYSTEM)
        campaign->folder->keeps_work = false; /* resuming would fail alike */
    TRY(status);
    pool_dismiss(terms->pool);

    g_autoptr(article) advice = advice_create(terms, tunings, ranks->len);
    g_autofree char *text = article_terminal(advice, terminal_has_colour());
    TRY(write_results(terms, first_whole, advice, campaign->folder->staging, err));
    return campaign_end(campaign, text, !campaign->settings->no_plots, err);
}

static int ascending(const void *a, const void *b)
{
    return (int)(*(const double *)a - *(const double *)b);
}

static crowdcut_status tune(campaign *campaign, crowdcut_error *err)
{
    settings *settings = campaign->settings;
    g_autoptr(GArray) space = NULL;
    g_autoptr(GArray) ranks = g_array_new(FALSE, FALSE, sizeof(double));
    tuning_terms terms = {.pool = campaign->pool};
    publish_options publishing;
    TRY(read_budget(settings, &terms, err));
    TRY(options_for_publishing(settings, &publishing, err));
    const number_list counts = matrix_ranks(settings);
    g_array_append_vals(ranks, counts.at, (guint)counts.count);
    g_array_sort(ranks, ascending);
    TRY(study_create(settings, campaign->folder->work, &campaign->study, err));
    TRY(add_source(campaign->study, err));
    TRY(space_create(campaign->study, &space, err));
    TRY(campaign_begin(campaign, terms.seconds == 0, err));
    terms.study = campaign->study;
    terms.space = space;
    return campaign->folder->complete ? CROWDCUT_OK
                                      : search_and_advise(campaign, &terms, ranks, err);
}

static exit_code run(settings *settings)
{
    return campaign_run(&tune_command, settings, tune);
}

static const option_group tune_options = {
    "Search:",
    (const option_spec[]){
        {"runs", FIELD(runs), .min = 1, .max = MAX_BUDGET, .argument = "N",
         .help = "settings to try for each rank count (120)"},
        {"seconds", FIELD(seconds), .min = 0.001, .max = 1e7, .argument = "S",
         .help = "starts no further round of runs after this long"},
        {"level", FIELD(level), .argument = "sectors|agents",
         .help = "what your simulator can distribute (both)"},
        {0},
    },
};

const command tune_command = {
    .name = "tune",
    .arguments = "SOURCE",
    .summary = "Searches for the best partitioner and settings.",
    .examples = "-p, --every and --sector-size narrow the search to what they list. "
                "The finalists are confirmed with 3 seeds, or --seeds.\n\n"
                "Examples:\n"
                "  crowdcut tune evacuation --level sectors\n"
                "  crowdcut tune run.xml.gz --view 20 --ranks 8,16,32 --costs mine.json",
    .min_arguments = 1,
    .max_arguments = 1,
    .options = {&tune_options, &run_options, &study_options, &movement_options, &trace_options,
                &output_options, &jobs_options},
    .run = run,
};
