#include "harness/check/rerun.h"

#include <math.h>

#include "harness/benchmark/inputs.h"
#include "harness/catalogue.h"
#include "harness/cli/options.h"
#include "harness/results/ownership.h"
#include "harness/results/study_file.h"
#include "harness/study/passes.h"
#include "partitioners/core/status.h"
#include "plots/words.h"
#include "scenarios/io/file.h"

/* Its options are all that bear on a replay. */
extern const command compare_command;

static const char *member_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "none";
}

bool rerun_is_comparison(const rerun *self)
{
    return g_str_equal(member_text(self->recorded, "command"), compare_command.name);
}

bool rerun_is_redrawn(const rerun *self)
{
    return self->owned && rerun_is_comparison(self) &&
           g_ptr_array_find_with_equal_func(self->owned, "report.html", g_str_equal, NULL);
}

/* Replay subscribes to what agents see, and a live run may have subscribed to more. */
static bool had_wider_halo(const rerun *self)
{
    const json_t *sync = json_object_get(json_object_get(self->recorded, "settings"), "sync");
    return json_is_string(sync) && !g_str_equal(json_string_value(sync), sync_names[SYNC_PARTIAL]);
}

static void forget_halo(const baseline *before)
{
    static const metric affected[] = {METRIC_HALO, METRIC_HALO_MAX, METRIC_SUBSCRIBED,
                                      METRIC_MESSAGES, METRIC_OVERHEAD};
    for (guint r = 0; r < before->runs->len; r++)
        for (size_t m = 0; m < G_N_ELEMENTS(affected); m++)
            g_array_index(before->runs, run_result, r).value[affected[m]] = NAN;
}

static crowdcut_status require_file(const rerun *self, const char *name, crowdcut_error *err)
{
    if (file_is_in(self->path, name))
        return CROWDCUT_OK;
    return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                         "%s is no results folder to check, since it has no %s; record one with "
                         "crowdcut compare --out",
                         self->path, name);
}

static crowdcut_status load(rerun *self, settings *settings, crowdcut_error *err)
{
    g_autofree char *manifest = g_build_filename(self->path, MANIFEST_NAME, NULL);
    g_autofree char *table = g_build_filename(self->path, "runs.csv", NULL);
    TRY(require_file(self, MANIFEST_NAME, err));
    TRY(require_file(self, "runs.csv", err));
    TRY(document_load(manifest, &MANIFEST_FORMAT, 1, &self->recorded, err));
    const char *reason = json_string_value(json_object_get(self->recorded, "unlike_replay"));
    if (reason)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "%s holds a live run that replay cannot repeat. %s Record a baseline "
                             "with crowdcut compare --out",
                             self->path, reason);
    TRY(baseline_load(table, &self->before, err));
    if (had_wider_halo(self))
        forget_halo(self->before);

    /* A mistyped --plugin must not fall back on the recorded file of that name. */
    for (size_t p = 0; p < settings->plugins.count; p++)
        settings_locate(settings, settings->plugins.at[p]);
    return study_file_load(&compare_command, manifest, NULL, settings, err);
}

static crowdcut_status open_folder(rerun *self, settings *settings, crowdcut_error *err)
{
    if (!settings->update)
        return folder_open_temporary(&self->folder, err);
    self->owned = owned_files(self->path, self->path);
    settings->out = self->path;
    settings->force = true;
    return folder_open(settings, &self->folder, err);
}

static crowdcut_status find_source(const rerun *self, const char *name, size_t *source,
                                   crowdcut_error *err)
{
    study *study = self->study;
    for (*source = 0; *source < study->sources->len; ++*source)
        if (g_str_equal(study_source_result_at(study, *source)->name, name))
            return CROWDCUT_OK;
    return g_str_equal(member_text(self->recorded, "command"), "benchmark")
               ? inputs_add(study, name, NULL, err)
               : study_add_source(study, name, err);
}

/* What was left to a default is left to it again, so that a changed default moves the metrics. */
static bool was_chosen(const rerun *self, number_list option)
{
    return option.count > 0 || g_str_equal(member_text(self->recorded, "command"), "tune");
}

/* A partitioner or a key that is no longer known makes the run a missing one. */
static crowdcut_status add_run(rerun *self, const run_result *before, bool filmed,
                               crowdcut_error *err)
{
    const settings *given = self->study->settings;
    run_request request = {.partitioner = before->partitioner,
                           .ranks = before->ranks,
                           .every = was_chosen(self, given->every) ? before->every : 0,
                           .interval = before->interval,
                           .sector_size =
                               was_chosen(self, given->sector_sizes) ? before->sector_size : 0,
                           .view = was_chosen(self, given->views) ? before->view : NAN,
                           .seed = before->seed,
                           .filmed = filmed};
    TRY(find_source(self, before->source, &request.source, err));
    choice choice;
    run_result now = {0};
    if (catalogue_parse(self->study->settings, request.partitioner, &choice, err) == CROWDCUT_OK)
        TRY(study_add_run(self->study, &request, err));
    else
        now.failure = g_string_chunk_insert_const(self->before->strings, err->message);
    g_array_append_val(self->runs, now);
    return CROWDCUT_OK;
}

static crowdcut_status add_runs(rerun *self, crowdcut_error *err)
{
    int films = 0;
    for (guint r = 0; r < self->before->runs->len; r++) {
        const run_result *run = baseline_run_at(self->before, r);
        if (r == 0 || !g_str_equal(run->source, run[-1].source))
            films = rerun_is_redrawn(self) ? STUDY_FILMS_PER_SOURCE : 0;
        TRY(add_run(self, run, run->seed == self->study->options.seed && films-- > 0, err));
    }
    return CROWDCUT_OK;
}

crowdcut_status rerun_baseline(rerun *self, const char *path, settings *settings, pool *pool,
                               crowdcut_error *err)
{
    *self = (rerun){.path = path, .runs = g_array_new(FALSE, FALSE, sizeof(run_result))};
    TRY(load(self, settings, err));
    TRY(open_folder(self, settings, err));
    TRY(study_create(settings, self->folder->work, &self->study, err));
    if (settings->update && settings->assignments)
        self->study->assignments = self->folder->staging;
    TRY(add_runs(self, err));
    TRY(manifest_create(&compare_command, self->study, self->folder->path, &self->now, err));

    g_autofree char *label = g_strdup_printf("%u runs", self->study->runs->len);
    TRY(schedule_study(self->study, pool, label, err));
    if (rerun_is_redrawn(self))
        TRY(filming_complete(self->study, 0, pool, err));
    for (guint r = 0, made = 0; r < self->runs->len; r++) {
        run_result *now = &g_array_index(self->runs, run_result, r);
        if (!now->failure)
            *now = *study_run_at(self->study, made++);
    }
    return CROWDCUT_OK;
}

void rerun_clear(rerun *self)
{
    g_clear_pointer(&self->runs, g_array_unref);
    g_clear_pointer(&self->owned, g_ptr_array_unref);
    g_clear_pointer(&self->before, baseline_destroy);
    study_destroy(self->study);
    folder_close(self->folder);
    json_decref(self->recorded);
    json_decref(self->now);
}

static void add_note(GPtrArray *notes, char *text)
{
    g_ptr_array_add(notes, words_clean(text));
    g_free(text);
}

static bool has_changed(const rerun *self, const json_t *input)
{
    size_t i = 0;
    const json_t *before = NULL;
    json_array_foreach (json_object_get(self->recorded, "inputs"), i, before)
        if (g_str_equal(member_text(before, "name"), member_text(input, "name")))
            return !g_str_equal(member_text(before, "xxh128"), member_text(input, "xxh128"));
    return false;
}

void rerun_list_changes(const rerun *self, GPtrArray *notes)
{
    if (had_wider_halo(self))
        add_note(notes, g_strdup("The baseline's --sync is not replay's, so the halo, "
                                 "subscriptions, messages and overhead are not compared."));
    const char *name = NULL;
    const json_t *now = NULL;
    json_object_foreach (json_object_get(self->now, "versions"), name, now) {
        const char *before = member_text(json_object_get(self->recorded, "versions"), name);
        if (!g_str_equal(before, json_string_value(now)))
            add_note(notes, g_strdup_printf("The version of %s was %s, and is now %s.", name,
                                            before, json_string_value(now)));
    }
    size_t i = 0;
    json_array_foreach (json_object_get(self->now, "inputs"), i, now)
        if (has_changed(self, now))
            add_note(notes, g_strdup_printf("The file %s has changed.", member_text(now, "name")));
}
