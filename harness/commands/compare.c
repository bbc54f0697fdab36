/* crowdcut compare: replays every combination, and writes a results folder. */
#include <stdio.h>

#include "harness/cli/options.h"
#include "harness/cli/progress.h"
#include "harness/lammps/script.h"
#include "harness/planned/planned.h"
#include "harness/results/campaign.h"
#include "harness/results/ownership.h"
#include "harness/results/study_file.h"
#include "harness/study/matrix.h"
#include "harness/study/passes.h"
#include "partitioners/core/status.h"
#include "reports/run_tables.h"
#include "reports/thesis/published.h"
#include "scenarios/partition/file.h"

extern const command compare_command;

static crowdcut_status plan(campaign *campaign, crowdcut_error *err)
{
    settings *settings = campaign->settings;
    if (settings->study_file)
        TRY(study_file_load(&compare_command, settings->study_file, NULL, settings, err));
    TRY(resume_recall(&compare_command, campaign->folder, settings, err));
    if (settings->sources.count == 0)
        settings->sources = word_list_copy(thesis_test_names, THESIS_TESTS);
    TRY(study_create(settings, campaign->folder->work, &campaign->study, err));
    study *study = campaign->study;
    TRY(matrix_fill(study, err));
    if (!settings->assignments)
        return CROWDCUT_OK;
    study->assignments = campaign->folder->staging;
    if (study->runs->len > 1)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "--assignments needs one run, and there are %u; name one source and "
                             "one partitioner",
                             study->runs->len);
    return CROWDCUT_OK;
}

static crowdcut_status dry_run(campaign *campaign, crowdcut_error *err)
{
    pool *pool = campaign->pool;
    TRY(plan(campaign, err));
    study *study = campaign->study;
    const int workers = pool_size(pool);
    pool_dismiss(pool); /* other nodes cannot reach the temporary folder */
    double seconds = 0;
    TRY(forecast_seconds(study, pool, workers, &seconds, err));
    const bool long_one = seconds >= 120;
    printf("%u run%s; about %.0f %s with %d %s\n", study->runs->len,
           study->runs->len == 1 ? "" : "s", long_one ? seconds / 60 : MAX(seconds, 1),
           long_one ? "min" : "s", workers, workers == 1 ? "worker" : "workers");
    return CROWDCUT_OK;
}

static crowdcut_status make_runs(study *study, pool *pool, crowdcut_error *err)
{
    if (study->assignments)
        journal_forget(study->journal, 0); /* the file does not outlast an interruption */
    g_autofree char *label = g_strdup_printf("%u runs", study->runs->len);
    TRY(schedule_study(study, pool, label, err));
    if (!study->settings->no_plots)
        TRY(filming_complete(study, 0, pool, err));
    TRY(sensitivity_test(study, 0, pool, err));
    pool_dismiss(pool);
    if (study->assignments && study_run_at(study, 0)->failure) {
        owned_remove(study->assignments, ASSIGNMENTS_NAME);
        owned_remove(study->assignments, PARTITION_NAME);
    }
    if (!study->assignments || !g_str_equal(study_run_at(study, 0)->algorithm, planned_type.name))
        return CROWDCUT_OK;
    return lammps_save_fixed_cuts(study->assignments, "Fixed cuts that crowdcut planned.", err);
}

static crowdcut_status compare(campaign *campaign, crowdcut_error *err)
{
    publish_options publishing;
    TRY(plan(campaign, err));
    TRY(options_for_publishing(campaign->settings, &publishing, err));
    TRY(campaign_begin(campaign, true, err));
    if (campaign->folder->complete)
        return CROWDCUT_OK;

    TRY(make_runs(campaign->study, campaign->pool, err));
    TRY(study_load_steps(campaign->study, 0, err));
    const results results = study_results(campaign->study);
    g_autofree char *tables = publish_terminal(&results, terminal_has_colour());
    TRY(run_tables_write(&results, campaign->folder->staging, err));
    TRY(publish(&results, &publishing, campaign->folder->staging, err));
    return campaign_end(campaign, tables, publishing.plots, err);
}

static exit_code run(settings *settings)
{
    return campaign_run(&compare_command, settings, settings->dry_run ? dry_run : compare);
}

static const option_group compare_options = {
    "Comparing:",
    (const option_spec[]){
        {"study", FIELD(study_file), .argument = "FILE", .incidental = true,
         .help = "takes sources and options from a study file, a manifest or a results folder"},
        {"dry-run", FIELD(dry_run), .help = "prints the number of runs and a time estimate",
         .incidental = true},
        {"assignments", FIELD(assignments),
         .help = "for one run, writes every agent's rank in every frame, and partition.csv"},
        {0},
    },
};

const command compare_command = {
    .name = "compare",
    .arguments = "[SOURCE...]",
    .summary = "Replays movement through partitioners, and compares what they cost.",
    .examples = "Without a SOURCE it takes the five scenarios of Thiel's thesis. Under mpirun, the "
                "processes share the work.\n\n"
                "Examples:\n"
                "  crowdcut compare evacuation -p thesis,metis --ranks 2,4,8\n"
                "  crowdcut compare run.xml.gz --view 20 --seeds 5 --costs heavy",
    .max_arguments = SIZE_MAX,
    .options = {&run_options, &study_options, &compare_options, &movement_options, &trace_options,
                &output_options, &jobs_options},
    .run = run,
};
