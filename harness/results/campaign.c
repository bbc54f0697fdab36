#include "harness/results/campaign.h"

#include <stdio.h>

#include "harness/cli/interrupt.h"
#include "harness/results/staging.h"
#include "partitioners/core/status.h"

static crowdcut_status open_folder(campaign *self, crowdcut_error *err)
{
    return self->settings->dry_run ? folder_open_temporary(&self->folder, err)
                                   : folder_open(self->settings, &self->folder, err);
}

exit_code campaign_run(const command *command, settings *settings,
                       crowdcut_status (*work)(campaign *self, crowdcut_error *err))
{
    campaign self = {.command = command, .settings = settings};
    crowdcut_error err;
    crowdcut_status status = pool_open(settings, &self.pool, &err);
    if (status == CROWDCUT_OK && self.pool)
        status = open_folder(&self, &err);
    if (status == CROWDCUT_OK && self.pool)
        status = work(&self, &err);
    if (status == CROWDCUT_ERR_PARAM && self.folder && !self.folder->resumed)
        self.folder->keeps_work = false; /* resuming would fail alike */
    interrupt_unguard();                 /* a failure that a signal caused needs no message */
    const exit_code code = command_finish(status, &err);
    json_decref(self.manifest);
    study_destroy(self.study);
    folder_close(self.folder);
    pool_close(self.pool);
    return self.failed_runs > 0 ? EXIT_FAILED : code;
}

crowdcut_status campaign_begin(campaign *self, bool resumable, crowdcut_error *err)
{
    TRY(manifest_create(self->command, self->study, self->folder->path, &self->manifest, err));
    TRY(staging_check_inputs(self->manifest, self->folder->path, self->command->name,
                             self->settings->assignments, err));
    if (resumable)
        TRY(resume_begin(self->command, self->manifest, self->settings, self->folder, err));
    if (self->folder->complete)
        printf("The study in %s is complete.\n", self->folder->path);
    return CROWDCUT_OK;
}

static bool has_only_failures(const study *study)
{
    for (guint r = 0; r < study->runs->len; r++)
        if (!study_run_at(study, r)->failure)
            return false;
    return study->runs->len > 0;
}

crowdcut_status campaign_end(campaign *self, const char *findings, bool has_report,
                             crowdcut_error *err)
{
    if (has_only_failures(self->study) && folder_has_results(self->folder)) {
        self->folder->keeps_work = false;
        study_report_failures(self->study);
        return crowdcut_fail(err, CROWDCUT_ERR_PARTITIONER,
                             "every run failed, so the earlier results in %s stay as they are",
                             self->folder->path);
    }
    manifest_set_list(self->manifest, "workers", self->study->workers);
    TRY(folder_commit(self->folder, self->manifest, err));
    folder_announce(self->folder, findings, has_report);
    self->failed_runs += study_report_failures(self->study);
    return CROWDCUT_OK;
}
