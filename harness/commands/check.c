/* crowdcut check: reruns a results folder, and fails on a regression. */
#include <stdio.h>

#include "harness/check/update.h"
#include "harness/cli/options.h"
#include "harness/cli/progress.h"
#include "partitioners/core/status.h"
#include "reports/regression/account.h"
#include "scenarios/io/file.h"

/* Writes in place, since CI systems hand out files and pipes that they have made. */
static crowdcut_status write_if_asked(const char *path, const char *text, crowdcut_error *err)
{
    if (!path)
        return CROWDCUT_OK;
    g_autofree char *parent = g_path_get_dirname(path);
    TRY(file_make_folder(parent, err));
    FILE *file = fopen(path, "we");
    if (!file)
        return fail_write(path, err);
    fputs(text, file);
    return close_written(file, path, err);
}

static crowdcut_status report(const settings *settings, const gate *judged, bool passed,
                              crowdcut_error *err)
{
    g_autoptr(article) page = article_create();
    account_describe(page, judged, passed);
    g_autofree char *text = article_terminal(page, terminal_has_colour());
    g_autofree char *markdown = article_markdown(page);
    g_autofree char *junit = account_junit(judged);
    fputs(text, stdout);
    TRY(write_if_asked(settings->markdown, markdown, err));
    return write_if_asked(settings->junit, junit, err);
}

static crowdcut_status check(settings *settings, pool *pool, bool *passed, crowdcut_error *err)
{
    tolerances limits;
    TRY(tolerances_parse(settings->tolerance, &limits, err));
    const char *path = settings->sources.at[0];
    settings->sources = (word_list){0};
    g_auto(rerun) made = {0};
    TRY(rerun_baseline(&made, path, settings, pool, err));
    pool_dismiss(pool);
    g_autoptr(gate) judged = gate_judge(baseline_run_at(made.before, 0),
                                        (const void *)made.runs->data, made.runs->len, &limits);
    rerun_list_changes(&made, judged->notes);

    const bool update = settings->update;
    *passed = gate_count_from(judged, update ? GATE_FAILED : GATE_WORSE) == 0;
    TRY(report(settings, judged, *passed, err));
    if (gate_count_from(judged, GATE_FAILED) > 0) {
        printf("%sMend what failed or is missing, or delete its rows from runs.csv.\n",
               update ? "The baseline stays as it was. " : "");
    } else if (update) {
        TRY(update_baseline(&made, err));
        printf("%s now holds the new numbers.\n", path);
    } else if (!*passed) {
        puts("If this is intended, --update accepts the new numbers.");
    }
    return CROWDCUT_OK;
}

static exit_code run(settings *settings)
{
    g_autoptr(pool) workers = NULL;
    crowdcut_error err;
    bool passed = true;
    crowdcut_status status = pool_open(settings, &workers, &err);
    if (status == CROWDCUT_OK && workers)
        status = check(settings, workers, &passed, &err);
    return status == CROWDCUT_OK && !passed ? EXIT_DIFFERENCE : command_finish(status, &err);
}

static const option_group check_options = {
    "Checking:",
    (const option_spec[]){
        {FIELD(plugins), .help = "loads this in place of the recorded plug-ins"},
        {"tolerance", FIELD(tolerance), .argument = "METRIC=LIMIT,...", .repeats = true,
         .help = "how much worse a metric, or all, may get: 5%, 0.05 or off (2%)"},
        {"update", FIELD(update), .help = "accepts the new numbers as the baseline"},
        {"junit", FIELD(junit), .argument = "FILE", .help = "writes the outcome as JUnit XML"},
        {"markdown", FIELD(markdown), .argument = "FILE", .help = "writes the outcome as Markdown"},
        {FIELD(timeout_s)},
        {0},
    },
};

const command check_command = {
    .name = "check",
    .arguments = "BASELINE",
    .summary = "Reruns what a results folder records, and reports regressions.",
    .examples = "It exits with 3 if a metric's mean over the seeds got worse, a run failed or is "
                "missing, or the movement has changed.\n\n"
                "Examples:\n"
                "  crowdcut check baseline --plugin build/mine.so --junit check.xml\n"
                "  crowdcut check baseline --tolerance migrations=10%,pieces=off",
    .min_arguments = 1,
    .max_arguments = 1,
    .options = {&check_options, &jobs_options},
    .run = run,
};
