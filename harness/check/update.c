#include "harness/check/update.h"

#include "harness/cli/interrupt.h"
#include "harness/cli/options.h"
#include "partitioners/core/status.h"
#include "reports/run_tables.h"
#include "scenarios/io/file.h"

static bool has_plots_ending(const rerun *made, const char *ending)
{
    g_autofree char *path = g_build_filename(made->path, "plots", NULL);
    g_autoptr(GDir) plots = g_dir_open(path, 0, NULL);
    for (const char *name = NULL; plots && (name = g_dir_read_name(plots));)
        if (g_str_has_suffix(name, ending))
            return true;
    return false;
}

/* Another command's report tells of more than replay, and stays as it is. */
static crowdcut_status stage_results(const rerun *made, crowdcut_error *err)
{
    TRY(study_load_steps(made->study, 0, err));
    results results = study_results(made->study);
    const char *line = json_string_value(json_object_get(made->recorded, "command_line"));
    results.command = line ? line : results.command;
    TRY(run_tables_write(&results, made->folder->staging, err));
    if (!rerun_is_comparison(made))
        return CROWDCUT_OK;
    publish_options publishing = {.plots = file_is_in(made->path, "report.html"),
                                  .pdf = has_plots_ending(made, ".pdf"),
                                  .animate = has_plots_ending(made, ".gif"),
                                  .jobs = options_jobs(made->study->settings)};
    TRY(publish_check(&publishing, err));
    return publish(&results, &publishing, made->folder->staging, err);
}

static crowdcut_status save_manifest(const rerun *made, crowdcut_error *err)
{
    static const char *const renewed[] = {"prices", "source_details", "inputs", "versions"};
    json_t *manifest = made->recorded;
    for (size_t i = 0; i < G_N_ELEMENTS(renewed); i++)
        json_object_set(manifest, renewed[i], json_object_get(made->now, renewed[i]));
    json_object_update(json_object_get(manifest, "settings"),
                       json_object_get(made->now, "settings"));
    json_object_del(json_object_get(manifest, "settings"),
                    "sync"); /* the counts are replay's now */
    if (json_object_get(manifest, "workers"))
        manifest_set_list(manifest, "workers", made->study->workers);
    g_autofree char *path = g_build_filename(made->path, MANIFEST_NAME, NULL);
    return document_save(manifest, path, err);
}

static crowdcut_status replace(const rerun *made, const char *name, crowdcut_error *err)
{
    g_autofree char *from = g_build_filename(made->folder->staging, name, NULL);
    g_autofree char *to = g_build_filename(made->path, name, NULL);
    if (g_file_test(from, G_FILE_TEST_IS_DIR))
        file_remove_tree(to);
    return rename(from, to) == 0 ? CROWDCUT_OK : fail_write(to, err);
}

crowdcut_status update_baseline(rerun *made, crowdcut_error *err)
{
    TRY(stage_results(made, err));
    interrupt_unguard();
    g_autoptr(GDir) staged = g_dir_open(made->folder->staging, 0, NULL);
    for (const char *name = NULL; staged && (name = g_dir_read_name(staged));)
        if (file_is_in(made->path, name))
            TRY(replace(made, name, err));
    return save_manifest(made, err);
}
