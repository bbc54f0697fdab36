#include "harness/live/live.h"

#include "harness/catalogue.h"
#include "harness/live/job.h"
#include "harness/live/launch.h"
#include "harness/live/pictures.h"
#include "harness/machine.h"
#include "harness/mpi_session.h"
#include "harness/study/matrix.h"
#include "partitioners/core/status.h"
#include "scenarios/io/file.h"

static const char DEFAULT_PARTITIONER[] = "kmeans";

enum { READING_BYTES = 64 }; /* about what a rank needs for each row of a trace's frame */

/* Ranks that a launcher has spread over machines may well have room. */
static crowdcut_status check_memory(const live_outcome *self, crowdcut_error *err)
{
    const study_source *source = study_source_at(self->study, 0);
    const double state_bytes = (double)MAX(self->terms.agent_bytes, self->terms.halo_bytes);
    const double reading_bytes = source->is_trace ? (double)self->run->ranks * READING_BYTES : 0;
    const double needed_gb = (double)source->peak_agents * (state_bytes + reading_bytes) / 1e9;
    const double machine_gb = machine_memory_bytes() / 1e9;
    if (needed_gb <= machine_gb || mpi_launched_size() > 0)
        return CROWDCUT_OK;
    return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                         "the agents would take %.1f GB, and this machine has %.1f free; lower %s",
                         needed_gb, machine_gb,
                         state_bytes > reading_bytes ? "--agent-bytes, --halo-bytes or --agents"
                                                     : "--ranks, since each reads the trace");
}

static crowdcut_status plan(live_outcome *self, crowdcut_error *err)
{
    settings *settings = &self->settings;
    TRY(study_create(settings, self->scratch, &self->study, err));
    if (!settings->partitioners)
        settings->partitioners = settings->plugins.count ? catalogue_at(catalogue_count() - 1)->name
                                                         : DEFAULT_PARTITIONER;
    TRY(matrix_fill(self->study, err));
    if (self->study->runs->len != 1)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "%s takes one setting, and these options ask for %u; give one "
                             "partitioner, and one value for each option",
                             settings->command_name, self->study->runs->len);
    self->run = study_run_at(self->study, 0);
    self->frames = study_source_result_at(self->study, 0)->frames;
    self->terms = live_terms_of(settings, self->frames);
    TRY(check_memory(self, err));
    return self->terms.pictures ? picture_prepare_folder(self->terms.pictures, settings->force, err)
                                : CROWDCUT_OK;
}

crowdcut_status live_prepare(const settings *settings, const char *work, live_outcome **out,
                             GBytes **job, crowdcut_error *err)
{
    live_outcome *self = *out = g_new0(live_outcome, 1);
    self->settings = *settings;
    g_autofree char *scratch = g_build_filename(work, "live-XXXXXX", NULL);
    if (!g_mkdtemp(scratch))
        return fail_write(work, err);
    self->scratch = g_steal_pointer(&scratch);
    TRY(plan(self, err));

    const run_result *run = self->run;
    const char *partitioner = run->partitioner;
    *job = batch_pack(&(batch){
        .terms = {.costs = self->study->profile.costs, .stretch.frames = self->frames},
        .settings = &self->settings,
        .source = study_source_at(self->study, 0)->opens_as,
        .journal = self->scratch,
        .assignments = "",
        .run_count = 1,
        .runs = &(batch_run){.seed = run->seed,
                             .ranks = run->ranks,
                             .every = run->every,
                             .sector_size = run->sector_size,
                             .view = run->view,
                             .interval = run->interval,
                             .linger = run->linger,
                             .filmed = study_state_at(self->study, 0)->filmed},
        .partitioners = &partitioner,
    });
    return CROWDCUT_OK;
}

crowdcut_status live_collect(live_outcome *self, crowdcut_error *err)
{
    g_autofree char *path = job_record_path(self->scratch);
    if (!study_collect(self->study, 0) || file_read(path, &self->record, err) != CROWDCUT_OK)
        return crowdcut_fail(err, CROWDCUT_ERR_SYSTEM, "the ranks ended without a result");
    const job_record *record = g_bytes_get_data(self->record, NULL);
    self->stopped = record->frames < self->frames;
    self->frames = record->frames;
    self->followed_calls = record->followed_calls;
    self->usage = record->usage;
    self->oversubscribed = record->oversubscribed;
    self->difference = record->difference.message[0] ? record->difference.message : NULL;
    return CROWDCUT_OK;
}

crowdcut_status live_run(const settings *settings, const char *work, live_outcome **out,
                         crowdcut_error *err)
{
    g_autoptr(GBytes) job = NULL;
    TRY(live_prepare(settings, work, out, &job, err));
    TRY(launch_job(job, (*out)->scratch, (*out)->run->ranks, 0, err));
    return live_collect(*out, err);
}

void live_outcome_destroy(live_outcome *self)
{
    if (!self)
        return;
    study_destroy(self->study);
    if (self->scratch)
        file_remove_tree(self->scratch);
    g_clear_pointer(&self->record, g_bytes_unref);
    g_free(self->scratch);
    g_free(self);
}
