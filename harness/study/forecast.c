/* The sample is timed twice: on its first frame, whose cost comes only once, and on a stretch. The
 * difference is scaled to the whole source, as crowded as that is. */
#include "harness/study/passes.h"

#include <math.h>

#include "harness/cli/options.h"
#include "harness/study/plan.h"
#include "partitioners/core/status.h"
#include "scenarios/traces/single.h"

enum { SAMPLED_RUNS = 12, SAMPLED_FRACTION = 25, LEAST_FRAMES = 20, MINIATURE_AGENTS = 200 };

/* The study's runs on one source. */
typedef struct workload {
    size_t source;
    guint runs, batches;
    guint samples, sample[SAMPLED_RUNS]; /* the numbers of some of those runs */
} workload;

/* Each run is as likely to be in the sample as any other. */
static void add_run(workload *self, guint run, GRand *random)
{
    const guint place = (guint)g_rand_int_range(random, 0, (gint32)++self->runs);
    if (self->samples < SAMPLED_RUNS)
        self->sample[self->samples++] = run;
    else if (place < SAMPLED_RUNS)
        self->sample[place] = run;
}

/* What one worker would take for the whole workload, if the source had that many frames. */
static crowdcut_status time_frames(const workload *self, study *study, pool *pool, int64_t frames,
                                   double *seconds, crowdcut_error *err)
{
    const guint *sample = self->sample;
    for (guint i = 0; i < self->samples; i++) {
        journal_forget(study->journal, sample[i]);
        *study_state_at(study, sample[i]) = (run_state){self->source, .stretch = {0, frames}};
        study_run_at(study, sample[i])->seed = study->options.seed;
    }
    TRY(schedule_study(study, pool, "sampling", err));
    *seconds = 0;
    for (guint i = 0; i < self->samples; i++)
        *seconds += (self->batches * study_state_at(study, sample[i])->shared_s +
                     self->runs * study_run_at(study, sample[i])->partition_s) /
                    self->samples;
    return CROWDCUT_OK;
}

/* The effort of all frames over that of the sampled ones, both without the first. A scenario's
 * crowd is counted in a miniature, which comes and goes much like the real one. */
static crowdcut_status find_scale(const study_source *real, int64_t sampled, double *scale,
                                  crowdcut_error *err)
{
    source_options options;
    TRY(options_for_source(&real->settings, &options, err));
    options.ranks = 1;
    options.own_frames = true;
    if (real->seeded)
        options.agents = MINIATURE_AGENTS;
    g_autoptr(source) counted = NULL;
    TRY(source_open(real->opens_as, &options, &counted, err));
    const double enlarged = (double)real->peak_agents / fmax(1, (double)counted->info.peak_agents);
    double part = 0;
    double whole = 0;
    for (int64_t index = 0; index < counted->info.frames; index++) {
        const frame *next = NULL;
        TRY(source_next(counted, &next, err));
        whole += index > 0 && next ? plan_frame_effort(enlarged * (double)next->count) : 0;
        part = index < sampled ? whole : part;
    }
    *scale = part > 0 ? whole / part : 0;
    return CROWDCUT_OK;
}

static crowdcut_status add_time(const workload *self, study *study, pool *pool, double *seconds,
                                crowdcut_error *err)
{
    const int64_t frames = study_source_result_at(study, self->source)->frames;
    const int64_t sampled = MIN(frames, MAX(LEAST_FRAMES, frames / SAMPLED_FRACTION));
    double start_s = 0;
    double stretch_s = 0;
    double scale = 0;
    TRY(time_frames(self, study, pool, 1, &start_s, err));
    TRY(time_frames(self, study, pool, sampled, &stretch_s, err));
    TRY(find_scale(study_source_at(study, self->source), sampled, &scale, err));
    *seconds += start_s + scale * fmax(0, stretch_s - start_s);
    return CROWDCUT_OK;
}

/* Gives how many of them run at a time. */
static int count_batches(const study *study, const pool *pool, int workers, workload *by_source)
{
    GQueue *batches = plan_batches(study, workers);
    double bytes = 0;
    for (const GList *each = batches->head; each; each = each->next) {
        const planned_batch *planned = each->data;
        by_source[study_state_at(study, planned_run(planned, 0))->source].batches++;
        bytes += planned->bytes / batches->length;
    }
    const int local = pool_local_size(pool);
    const double fitting = CLAMP(floor(pool_local_bytes(pool) / bytes), 1, local);
    const int busy = (int)fmin(batches->length, fitting + workers - local);
    g_queue_free_full(batches, planned_batch_destroy);
    return busy;
}

crowdcut_status forecast_seconds(study *study, pool *pool, int workers, double *seconds,
                                 crowdcut_error *err)
{
    g_autofree workload *by_source = g_new0(workload, study->sources->len);
    for (guint s = 0; s < study->sources->len; s++)
        by_source[s].source = s;
    const int busy = count_batches(study, pool, workers, by_source);
    study->options.threads = MAX(1, pool_local_size(pool) / busy); /* as the study's batches get */
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint run = 0; run < study->runs->len; run++) {
        add_run(&by_source[study_state_at(study, run)->source], run, random);
        study_state_at(study, run)->done = true;
    }

    *seconds = 0;
    for (guint s = 0; s < study->sources->len; s++)
        TRY(add_time(&by_source[s], study, pool, seconds, err));
    *seconds /= busy;
    return CROWDCUT_OK;
}
