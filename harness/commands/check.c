/* crowdcut check: reruns a results folder, and fails on a regression. */
#include <stdio.h>

#include "harness/check/rerun.h"
#include "harness/cli/options.h"
#include "harness/cli/progress.h"
#include "harness/results/ownership.h"
#include "partitioners/core/status.h"
#include "reports/regression/account.h"

static crowdcut_status check_reports(const settings *settings, crowdcut_error *err)
{
    if (settings->markdown)
        TRY(owned_check_report(settings, settings->markdown, "The check (passes|fails)\\. Of",
                               err));
    if (settings->junit)
        TRY(owned_check_report(settings, settings->junit, "<testsuite name=\"crowdcut check", err));
    if (settings->junit && g_strcmp0(settings->junit, settings->markdown) == 0 &&
        !g_str_has_prefix(settings->junit, "/dev/"))
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM, "give --junit and --markdown a file each");
    return CROWDCUT_OK;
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
    if (settings->markdown)
        TRY(owned_write_report(settings->markdown, markdown, err));
    return settings->junit ? owned_write_report(settings->junit, junit, err) : CROWDCUT_OK;
}

static crowdcut_status check(settings *settings, pool *pool, bool *passed, crowdcut_error *err)
{
    tolerances limits;
    TRY(tolerances_parse(settings->tolerance, &limits, err));
    const char *path = settings->sources.at[0];
    settings->sources = (word_list){0};
    TRY(check_reports(settings, err));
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
