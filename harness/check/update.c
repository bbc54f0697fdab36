#include "harness/check/rerun.h"

#include "harness/cli/interrupt.h"
#include "harness/cli/options.h"
#include "harness/results/ownership.h"
#include "harness/results/staging.h"
#include "partitioners/core/status.h"
#include "reports/run_tables.h"

static bool has_ending(const GPtrArray *names, const char *ending)
{
    for (guint n = 0; n < names->len; n++)
        if (g_str_has_suffix(names->pdata[n], ending))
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
    publish_options publishing = {.plots = rerun_is_redrawn(made),
                                  .pdf = has_ending(made->owned, ".pdf"),
                                  .animate = has_ending(made->owned, ".gif"),
                                  .jobs = options_jobs(made->study->settings)};
    TRY(publish_check(&publishing, err));
    return publish(&results, &publishing, made->folder->staging, err);
}

static void renew_manifest(const rerun *made)
{
    static const char *const renewed[] = {"version", "prices", "source_details", "inputs",
                                          "versions"};
    json_t *manifest = made->recorded;
    for (size_t i = 0; i < G_N_ELEMENTS(renewed); i++)
        json_object_set(manifest, renewed[i], json_object_get(made->now, renewed[i]));
    json_object_update(json_object_get(manifest, "settings"),
                       json_object_get(made->now, "settings"));
    json_object_del(json_object_get(manifest, "settings"),
                    "sync"); /* the counts are replay's now */
    if (json_object_get(manifest, "workers"))
        manifest_set_list(manifest, "workers", made->study->workers);
}

crowdcut_status update_baseline(rerun *made, crowdcut_error *err)
{
    TRY(stage_results(made, err));
    renew_manifest(made);
    interrupt_unguard();
    return staging_renew(made->folder->staging, made->path, made->recorded, err);
}
