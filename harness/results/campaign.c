#include "harness/results/campaign.h"

#include "harness/results/interrupt.h"

exit_code campaign_run(settings *settings,
                       crowdcut_status (*work)(campaign *self, crowdcut_error *err))
{
    campaign self = {.settings = settings};
    crowdcut_error err;
    crowdcut_status status = pool_open(settings, &self.pool, &err);
    if (status == CROWDCUT_OK && self.pool)
        status = settings_has(settings, "dry-run") ? folder_open_temporary(&self.folder, &err)
                                                   : folder_open(settings, &self.folder, &err);
    if (status == CROWDCUT_OK && self.pool) {
        interrupt_guard(self.folder);
        status = work(&self, &err);
        interrupt_unguard();
    }
    const exit_code code = command_finish(status, &err);
    folder_close(self.folder);
    pool_close(self.pool);
    return self.failed_runs > 0 ? EXIT_FAILED : code;
}
