/* crowdcut reproduce: the thesis's experiments, beside its figures. */
#include "harness/cli/options.h"
#include "harness/cli/progress.h"
#include "harness/reproduce/experiments.h"
#include "harness/results/campaign.h"
#include "harness/study/matrix.h"
#include "harness/study/schedule.h"
#include "partitioners/core/status.h"
#include "reports/run_tables.h"
#include "reports/thesis/published.h"
#include "reports/thesis/reproduction.h"

extern const command reproduce_command;

enum { PART_REPLAY, PART_SYNC, PART_SCALING, PARTS };

static crowdcut_status read_parts(const settings *settings, bool wanted[PARTS], crowdcut_error *err)
{
    static const char *const names[PARTS] = {"replay", "sync", "scaling"};
    g_auto(GStrv) words = settings_words(settings, "part");
    for (int part = 0; part < PARTS; part++)
        wanted[part] = !*words;
    for (char **word = words; *word; word++) {
        int part = 0;
        while (part < PARTS && !g_str_equal(g_strstrip(*word), names[part]))
            part++;
        if (part == PARTS)
            return fail_unknown(err, "part", *word, names, PARTS);
        wanted[part] = true;
    }
    return CROWDCUT_OK;
}

static crowdcut_status plan_replays(study *study, crowdcut_error *err)
{
    for (int test = 0; test < THESIS_TESTS; test++)
        g_ptr_array_add(study->settings->arguments, g_strdup(thesis_test_names[test]));
    settings_set(study->settings, "partitioners", "thesis");
    if (!settings_has(study->settings, "duration"))
        settings_set_default(study->settings, "step", "5");
    settings_set(study->settings, "ranks", "2,4,8");
    TRY(matrix_fill(study, err));
    /* Films of all rank counts would crowd the plots off the page. */
    for (size_t r = 0; r < study->runs->len; r++)
        study_state_at(study, r)->filmed &= study_run_at(study, r)->ranks == THESIS_RANKS;
    return CROWDCUT_OK;
}

static crowdcut_status plan(settings *settings, const folder *folder, study **out, GArray *trials,
                            crowdcut_error *err)
{
    TRY(resume_recall(&reproduce_command, folder, settings, err));
    g_ptr_array_set_size(settings->arguments, 0);
    settings_set_default(settings, "seeds", settings_has(settings, "quick") ? "3" : "10");
    int64_t seeds = 0;
    bool wanted[PARTS];
    TRY(settings_integer(settings, "seeds", 1, SERIES_MAX_SEEDS, &seeds, err));
    TRY(read_parts(settings, wanted, err));
    TRY(study_create(settings, folder->work, out, err));
    if (wanted[PART_REPLAY])
        TRY(plan_replays(*out, err));
    if (wanted[PART_SYNC])
        TRY(experiments_plan_sync(settings, trials, err));
    return wanted[PART_SCALING] ? experiments_plan_scaling(settings, trials, err) : CROWDCUT_OK;
}

/* The caller releases *text, which is for the terminal. */
static crowdcut_status write_results(const study *study, const GArray *trials,
                                     publish_options publishing, const char *folder, char **text,
                                     crowdcut_error *err)
{
    const results replays = study_results(study);
    g_autoptr(article) opening = publishing.opening = article_create();
    g_autoptr(article) sections = publishing.sections = article_create();
    TRY(reproduction_publish(&replays, trials, opening, sections, folder, err));
    if (settings_has(study->settings, "agents") || settings_has(study->settings, "duration"))
        article_add(opening, BLOCK_TEXT,
                    "--agents or --duration has changed the experiments, so they are no longer "
                    "the thesis's.");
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
    g_autoptr(GArray) trials = g_array_new(FALSE, FALSE, sizeof(trial));
    publish_options publishing;
    TRY(plan(settings, folder, &campaign->study, trials, err));
    TRY(options_for_publishing(settings, &publishing, err));
    TRY(campaign_begin(campaign, true, err));
    if (folder->complete)
        return CROWDCUT_OK;

    study *study = campaign->study;
    g_autofree char *label = g_strdup_printf("%u replays", study->runs->len);
    g_autofree char *text = NULL;
    TRY(schedule_study(study, campaign->pool, label, err));
    pool_dismiss(campaign->pool);
    TRY(experiments_run(settings, folder->work, trials, err));
    TRY(study_load_steps(study, 0, err));
    TRY(write_results(study, trials, publishing, folder->staging, &text, err));
    return campaign_end(campaign, text, publishing.plots, err);
}

static exit_code run(settings *settings)
{
    return campaign_run(&reproduce_command, settings, reproduce);
}

static const option_group reproduce_options = {
    "Reproducing:",
    (const option_spec[]){
        {"part", .argument = "NAME,...", .help = "replay, sync or scaling (all three)",
         .repeats = true},
        {"quick", .help = "takes fewer seeds, and fewer and shorter live runs"},
        {"seeds", .argument = "N", .help = "for each replay (10, or 3); live runs take up to 3"},
        {"seed", .argument = "FIRST", .help = "the first random seed (1)"},
        {"duration", .argument = "S", .help = "simulated seconds, in place of each part's own"},
        {"agents", .argument = "N", .help = "the smallest crowd of each experiment"},
        {"step", .argument = "S", .help = "seconds in a row of steps.csv (5; 1 with --duration)"},
        {"resume", .help = "finishes the interrupted reproduction in the results folder",
         .incidental = true},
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
