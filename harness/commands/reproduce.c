/* crowdcut reproduce: the thesis's experiments, beside its figures. */
#include "harness/cli/options.h"
#include "harness/cli/progress.h"
#include "harness/reproduce/experiments.h"
#include "harness/results/campaign.h"
#include "harness/study/matrix.h"
#include "harness/study/passes.h"
#include "partitioners/core/status.h"
#include "reports/run_tables.h"
#include "reports/thesis/published.h"
#include "reports/thesis/reproduction.h"

extern const command reproduce_command;

enum { PART_REPLAY, PART_SYNC, PART_SCALING, PARTS };

static crowdcut_status read_parts(const settings *settings, bool wanted[PARTS], crowdcut_error *err)
{
    static const char *const names[PARTS] = {"replay", "sync", "scaling"};
    const word_list asked = settings->parts;
    for (int part = 0; part < PARTS; part++)
        wanted[part] = asked.count == 0 || word_list_has(asked, names[part]);
    for (size_t i = 0; i < asked.count; i++)
        if (!word_list_has((word_list){PARTS, names}, asked.at[i]))
            return fail_unknown(err, "part", asked.at[i], names, PARTS);
    return CROWDCUT_OK;
}

static crowdcut_status plan_replays(study *study, crowdcut_error *err)
{
    settings *settings = study->settings;
    settings->sources = word_list_copy(thesis_test_names, THESIS_TESTS);
    settings->partitioners = "thesis";
    settings->ranks = number_list_copy((const double[]){2, 4, 8}, 3);
    if (settings->source.duration_s == 0 && settings->step_s == 0)
        settings->step_s = 5;
    TRY(matrix_fill(study, err));
    /* Films of all rank counts would crowd the plots off the page. */
    for (size_t r = 0; r < study->runs->len; r++)
        study_state_at(study, r)->filmed &= study_run_at(study, r)->ranks == THESIS_RANKS;
    return CROWDCUT_OK;
}

static crowdcut_status plan(settings *settings, const folder *folder, study **out, GArray *runs,
                            crowdcut_error *err)
{
    TRY(resume_recall(&reproduce_command, folder, settings, err));
    if (settings->seeds == 0)
        settings->seeds = settings->quick ? 3 : 10;
    bool wanted[PARTS];
    TRY(read_parts(settings, wanted, err));
    TRY(study_create(settings, folder->work, out, err));
    if (wanted[PART_REPLAY])
        TRY(plan_replays(*out, err));
    if (wanted[PART_SYNC])
        experiments_plan_sync(settings, runs);
    if (wanted[PART_SCALING])
        experiments_plan_scaling(settings, runs);
    return CROWDCUT_OK;
}

/* The caller releases *text, which is for the terminal. */
static crowdcut_status write_results(const study *study, const GArray *runs,
                                     publish_options publishing, const char *folder, char **text,
                                     crowdcut_error *err)
{
    const results replays = study_results(study);
    g_autoptr(article) opening = publishing.opening = article_create();
    g_autoptr(article) sections = publishing.sections = article_create();
    publishing.title = "The thesis's experiments, repeated";
    publishing.answered = true;
    if (study->options.agents > 0 || study->options.duration_s > 0)
        article_add(opening, BLOCK_WARNING,
                    "--agents or --duration has changed the experiments, so they are no longer "
                    "the thesis's.");
    TRY(reproduction_publish(&replays, runs, opening, sections, folder, err));
    g_autofree char *details = article_terminal(sections, terminal_has_colour());
    g_autofree char *verdicts = article_terminal(opening, terminal_has_colour());
    *text = g_strconcat(details, "\n", verdicts, NULL);
    TRY(run_tables_write(&replays, folder, err));
    return publish(&replays, &publishing, folder, err);
}

static crowdcut_status reproduce(campaign *campaign, crowdcut_error *err)
{
    settings *settings = campaign->settings;
    folder *folder = campaign->folder;
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(timed_run));
    publish_options publishing;
    TRY(plan(settings, folder, &campaign->study, runs, err));
    TRY(options_for_publishing(settings, &publishing, err));
    TRY(campaign_begin(campaign, true, err));
    if (folder->complete)
        return CROWDCUT_OK;

    study *study = campaign->study;
    g_autofree char *label = g_strdup_printf("%u replays", study->runs->len);
    g_autofree char *text = NULL;
    TRY(schedule_study(study, campaign->pool, label, err));
    pool_dismiss(campaign->pool);
    TRY(experiments_run(settings, folder->work, runs, err));
    TRY(study_load_steps(study, 0, err));
    TRY(write_results(study, runs, publishing, folder->staging, &text, err));
    return campaign_end(campaign, text, publishing.plots, err);
}

static exit_code run(settings *settings)
{
    return campaign_run(&reproduce_command, settings, reproduce);
}

static const option_group reproduce_options = {
    "Reproducing:",
    (const option_spec[]){
        {"part", FIELD(parts), .argument = "NAME,...",
         .help = "replay, sync or scaling (all three)", .repeats = true},
        {"quick", FIELD(quick), .help = "takes fewer seeds, and fewer and shorter live runs"},
        {FIELD(seeds), .max = SERIES_MAX_SEEDS,
         .help = "for each replay (10, or 3); live runs take 3 to 10 at most"},
        {FIELD(source.seed)},
        {FIELD(source.duration_s), .help = "simulated seconds, in place of each part's own"},
        {FIELD(source.agents), .help = "the smallest crowd of each experiment"},
        {FIELD(step_s), .help = "seconds in a row of steps.csv (5; 1 with --duration)"},
        {FIELD(resume), .help = "finishes the interrupted reproduction in the results folder"},
        {0},
    },
};

const command reproduce_command = {
    .name = "reproduce",
    .summary = "Repeats the experiments of Thiel's thesis, and tests its findings.",
    .examples = "Under mpirun, the processes share the replays. The live runs start their own "
                "ranks on this machine.\n\n"
                "Examples:\n"
                "  crowdcut reproduce --quick\n"
                "  crowdcut reproduce --part replay --out thesis",
    .options = {&reproduce_options, &output_options, &jobs_options},
    .run = run,
};
