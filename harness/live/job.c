#include "harness/live/job.h"

#include "harness/catalogue.h"
#include "harness/cli/options.h"
#include "partitioners/core/status.h"

crowdcut_status job_unpack(GBytes *packed, job *out, crowdcut_error *err)
{
    *out = (job){0};
    out->unpacked = batch_unpack(packed, &out->batch);
    const settings *settings = out->batch.settings;
    const batch_run *run = out->batch.runs;
    out->frames = out->batch.terms.stretch.frames;
    TRY(live_terms_read(settings, out->frames, &out->terms, err));
    TRY(catalogue_load_plugins(settings, err));
    TRY(catalogue_parse(settings, out->batch.partitioners[0], &out->choice, err));
    TRY(options_for_source(settings, &out->options, err));
    out->choice.every = run->every;
    out->options.ranks = run->ranks;
    out->options.threads = 1; /* a rank has one core */
    return CROWDCUT_OK;
}

void job_release(job *self)
{
    settings_destroy(self->batch.settings);
    g_clear_pointer(&self->unpacked, g_ptr_array_unref);
}

char *job_record_path(const char *folder)
{
    return g_build_filename(folder, "record", NULL);
}
