/* crowdcut tune: searches for the best partitioner and settings. */
#include "harness/catalogue.h"
#include "harness/cli/options.h"
#include "harness/cli/progress.h"
#include "harness/results/campaign.h"
#include "harness/simulator.h"
#include "harness/study/matrix.h"
#include "harness/study/passes.h"
#include "harness/tune/advice.h"
#include "partitioners/core/status.h"
#include "partitioners/levels/level.h"
#include "reports/run_tables.h"

extern const command tune_command;

enum { DEFAULT_BUDGET = 120, MAX_BUDGET = 20000, LEAST_FRAMES = 6 };

static crowdcut_status check_for_lammps(const study *study, crowdcut_error *err)
{
    static const char SWAPPED_AXES[] = "\\b([xyz])\\s*=\\s*(?!\\1)[xyz]s?u?\\b";
    const settings *settings = study->settings;
    const char *columns = settings->source.columns;
    if (settings->simulator != SIMULATOR_LAMMPS)
        return settings->brick
                   ? crowdcut_fail(err, CROWDCUT_ERR_PARAM, "--brick needs --simulator lammps")
                   : CROWDCUT_OK;
    if (columns && !settings->level && g_regex_match_simple(SWAPPED_AXES, columns, G_REGEX_RAW, 0))
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "advice for LAMMPS needs the box's own axes; do not swap them with "
                             "--columns, or give --simulator any");
    if (study_source_result_at(study, 0)->view_assumed)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "%s does not give the ghost cutoff; put the run's log beside it, or "
                             "give the pair cutoff plus the skin as --view",
                             settings->sources.at[0]);
    return CROWDCUT_OK;
}

static crowdcut_status add_source(study *study, crowdcut_error *err)
{
    const char *name = study->settings->sources.at[0];
    TRY(options_check_single(study->settings, "view", study->settings->views, err));
    TRY(study_add_source(study, name, err));
    TRY(study_imply_simulator(study, err));
    TRY(check_for_lammps(study, err));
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

/* A simulator's own partitioners and level, unless -p or --level asks for others. */
static crowdcut_status list_candidates(const study *study, GPtrArray *texts, unsigned *levels,
                                       crowdcut_error *err)
{
    const settings *settings = study->settings;
    const simulator *used = simulator_of(settings);
    crowdcut_level only = used ? used->level : 0;
    if (settings->level)
        TRY(level_parse(settings->level, &only, err));
    const char *usual = used && only == used->level ? NULL : "all";
    TRY(study_list_partitioners(study, 0, settings->partitioners ? settings->partitioners : usual,
                                texts, err));
    *levels = settings->level ? 1U << only : ~0U;
    for (guint t = texts->len; t-- > 0;) {
        choice each;
        TRY(catalogue_parse(settings, texts->pdata[t], &each, err));
        const char *name = each.type->name;
        if (settings->brick && !g_str_equal(name, "static") && !g_str_equal(name, "lammps-shift"))
            g_ptr_array_remove_index(texts, t);
        else if (used && each.level == only)
            *levels = 1U << only;
    }
    return CROWDCUT_OK;
}

static crowdcut_status add_search(study *study, int ranks, GPtrArray *searches, crowdcut_error *err)
{
    const settings *settings = study->settings;
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    space_bounds bounds = {texts, .ranks = ranks};
    TRY(list_candidates(study, texts, &bounds.levels, err));
    g_autoptr(GArray) space = NULL;
    TRY(space_create(study, &bounds, &space, err));
    if (space->len == 0)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "none of these partitioners works at that level; see crowdcut list");
    const run_request request = {.ranks = ranks,
                                 .view = study_source_at(study, 0)->world.view,
                                 .seed = study->options.seed,
                                 .stretch = tuning_searched_stretch(study)};
    const int usual = settings->seconds > 0 ? MAX_BUDGET : DEFAULT_BUDGET;
    const int budget = settings->runs ? settings->runs : usual;
    g_ptr_array_add(searches,
                    search_create(study, g_steal_pointer(&space), request, (guint)budget));
    return CROWDCUT_OK;
}

static crowdcut_status write_results(study *study, guint first_whole, article *advice,
                                     const char *staging, crowdcut_error *err)
{
    TRY(study_load_steps(study, first_whole, err));
    publish_options publishing;
    TRY(options_for_publishing(study->settings, &publishing, err));
    publishing.opening = advice;
    publishing.answered = true;
    results searched = study_results(study);
    results finals = searched;
    searched.run_count = first_whole;
    finals.runs += first_whole;
    finals.run_count -= first_whole;
    TRY(run_tables_write_runs(&searched, staging, "search.csv", err));
    TRY(run_tables_write(&finals, staging, err));
    return publish(&finals, &publishing, staging, err);
}

static crowdcut_status search_and_advise(campaign *campaign, const GPtrArray *searches,
                                         crowdcut_error *err)
{
    const settings *settings = campaign->settings;
    g_auto(evaluator) evaluator = evaluator_create(campaign->study, campaign->pool);
    TRY(search_run(searches, &evaluator, "searching", settings->seconds, err));
    g_autoptr(GArray) tunings = NULL;
    guint first_whole = 0;
    const crowdcut_status status =
        tuning_confirm(searches, &evaluator, &tunings, &first_whole, err);
    if (status != CROWDCUT_OK && status != CROWDCUT_ERR_SYSTEM)
        campaign->folder->keeps_work = false; /* resuming would fail alike */
    TRY(status);
    TRY(sensitivity_test(campaign->study, first_whole, campaign->pool, err));
    pool_dismiss(campaign->pool);

    g_autoptr(article) advice = advice_create((const void *)tunings->data, tunings->len);
    g_autoptr(article) caveats = article_create();
    for (const char *const *each = study_source_result_at(campaign->study, 0)->caveats;
         each && *each; each++)
        article_add(caveats, BLOCK_ANSWER, "%s", *each);
    g_autofree char *first = article_terminal(caveats, terminal_has_colour());
    g_autofree char *rest = article_terminal(advice, terminal_has_colour());
    g_autofree char *text = g_strconcat(first, *first ? "\n" : "", rest, NULL);
    TRY(advice_save((const void *)tunings->data, tunings->len, campaign->folder->staging, err));
    TRY(write_results(campaign->study, first_whole, advice, campaign->folder->staging, err));
    return campaign_end(campaign, text, !settings->no_plots, err);
}

static int by_ranks(const void *a, const void *b)
{
    return (*(search *const *)a)->request.ranks - (*(search *const *)b)->request.ranks;
}

static crowdcut_status tune(campaign *campaign, crowdcut_error *err)
{
    settings *settings = campaign->settings;
    if (settings->seconds > 0 && settings->resume)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "a search by --seconds cannot resume; give it --runs instead");
    TRY(options_for_publishing(settings, &(publish_options){0}, err));
    TRY(study_create(settings, campaign->folder->work, &campaign->study, err));
    TRY(add_source(campaign->study, err));
    const int recorded = study_source_at(campaign->study, 0)->recorded_ranks;
    if (settings->ranks.count == 0 && study_source_at(campaign->study, 0)->lacks_rank_0)
        matrix_doubt_ranks(campaign->study, 0, recorded);
    if (settings->ranks.count == 0 && recorded > 1)
        settings->ranks = number_list_of(recorded);
    const number_list ranks = matrix_ranks(settings);
    g_autoptr(GPtrArray) searches = g_ptr_array_new_with_free_func(search_destroy);
    for (size_t r = 0; r < ranks.count; r++)
        TRY(add_search(campaign->study, (int)ranks.at[r], searches, err));
    g_ptr_array_sort(searches, by_ranks);
    TRY(campaign_begin(campaign, settings->seconds == 0, err));
    return campaign->folder->complete ? CROWDCUT_OK : search_and_advise(campaign, searches, err);
}

static exit_code run(settings *settings)
{
    return campaign_run(&tune_command, settings, tune);
}

static const option_group tune_options = {
    "Search:",
    (const option_spec[]){
        {"runs", FIELD(runs), .min = 1, .max = MAX_BUDGET, .argument = "N",
         .help = "configurations to try for each rank count (120)"},
        {"seconds", FIELD(seconds), .min = 0.001, .max = 1e7, .argument = "S",
         .help = "starts no further round of runs after this long"},
        {"level", FIELD(level), .argument = "LEVEL",
         .help = "what your simulator can distribute: sectors, agents or regions (all)"},
        {"brick", FIELD(brick),
         .help = "keeps LAMMPS to a grid of boxes, as its long-range solvers need"},
        {0},
    },
};

const command tune_command = {
    .name = "tune",
    .arguments = "SOURCE",
    .summary = "Searches for the best partitioner and settings.",
    .examples = "-p, --every, --interval and --sector-size narrow the search to what they list. "
                "A scenario's finalists are confirmed with 3 seeds, or --seeds.\n\n"
                "Examples:\n"
                "  crowdcut tune evacuation --level sectors\n"
                "  crowdcut tune job.dump --ranks 16,32,64 --brick\n"
                "  crowdcut tune run.xml.gz --view 20 --ranks 8,16,32 --costs mine.json",
    .min_arguments = 1,
    .max_arguments = 1,
    .options = {&tune_options, &run_options, &study_options, &movement_options, &trace_options,
                &output_options, &jobs_options},
    .run = run,
};
