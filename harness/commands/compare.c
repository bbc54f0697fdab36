/* crowdcut compare: replays every combination, and writes a results folder. */
#include <stdio.h>

#include "harness/cli/options.h"
#include "harness/cli/progress.h"
#include "harness/results/campaign.h"
#include "harness/results/manifest.h"
#include "harness/results/study_file.h"
#include "harness/study/estimate.h"
#include "harness/study/matrix.h"
#include "harness/study/schedule.h"
#include "partitioners/core/status.h"
#include "reports/run_tables.h"

extern const command compare_command;

static const char *const DEFAULT_SOURCES[] = {"groups", "chaos", "evacuation", "corridor",
                                              "station"};

static crowdcut_status plan(settings *settings, const folder *folder, study **out,
                            crowdcut_error *err)
{
    if (settings_has(settings, "study"))
        TRY(study_file_load(&compare_command, settings_text(settings, "study"), NULL, settings,
                            err));
    TRY(study_file_recall(&compare_command, folder, settings, err));
    if (settings->arguments->len == 0)
        for (size_t s = 0; s < G_N_ELEMENTS(DEFAULT_SOURCES); s++)
            g_ptr_array_add(settings->arguments, g_strdup(DEFAULT_SOURCES[s]));
    TRY(study_create(settings, folder->work, out, err));
    TRY(matrix_fill(*out, err));
    if (!settings_has(settings, "assignments"))
        return CROWDCUT_OK;
    (*out)->assignments = folder->staging;
    if ((*out)->runs->len > 1)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "--assignments needs one run, and there are %u; name one source and "
                             "one partitioner",
                             (*out)->runs->len);
    return CROWDCUT_OK;
}

static crowdcut_status dry_run(campaign *campaign, crowdcut_error *err)
{
    pool *pool = campaign->pool;
    g_autoptr(study) study = NULL;
    TRY(plan(campaign->settings, campaign->folder, &study, err));
    const int workers = pool_size(pool);
    pool_dismiss(pool); /* other nodes cannot reach the temporary folder */
    double seconds = 0;
    TRY(estimate_seconds(study, pool, &seconds, err));
    seconds = seconds * pool_size(pool) / workers;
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
    pool_dismiss(pool);
    if (study->assignments && study_run_at(study, 0)->failure) {
        g_autofree char *partial = g_build_filename(study->assignments, ASSIGNMENTS_NAME, NULL);
        remove(partial);
    }
    return CROWDCUT_OK;
}

static crowdcut_status compare(campaign *campaign, crowdcut_error *err)
{
    settings *settings = campaign->settings;
    folder *folder = campaign->folder;
    g_autoptr(study) study = NULL;
    json_auto_t *manifest = NULL;
    publish_options publishing;
    TRY(plan(settings, folder, &study, err));
    TRY(options_for_publishing(settings, &publishing, err));
    TRY(manifest_create(&compare_command, study, folder, &manifest, err));
    TRY(manifest_begin(manifest, study, folder, err));
    if (folder->complete) {
        printf("The study in %s is complete.\n", folder->path);
        return CROWDCUT_OK;
    }

    TRY(make_runs(study, campaign->pool, err));
    const results results = study_results(study);
    g_autofree char *tables = publish_terminal(&results, terminal_has_colour());
    TRY(run_tables_write(&results, folder->staging, err));
    TRY(publish(&results, &publishing, folder->staging, err));
    TRY(manifest_commit(manifest, study, folder, err));
    folder_announce(folder, tables, publishing.plots);
    campaign->failed_runs = study_report_failures(study);
    return CROWDCUT_OK;
}

static exit_code run(settings *settings)
{
    return campaign_run(settings, settings_has(settings, "dry-run") ? dry_run : compare);
}

static const option_group compare_options = {
    "Comparing:",
    (const option_spec[]){
        {"study", .argument = "FILE", .incidental = true,
         .help = "takes sources and options from a study file, a manifest or a results folder"},
        {"dry-run", .help = "prints the number of runs and a time estimate", .incidental = true},
        {"assignments", .help = "writes every agent's rank in every frame, for one run"},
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
