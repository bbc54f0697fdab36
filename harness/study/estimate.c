#include "harness/study/estimate.h"

#include "harness/study/plan.h"
#include "harness/study/schedule.h"
#include "partitioners/core/status.h"

enum { SAMPLED_RUNS = 12, SAMPLED_FRACTION = 25, LEAST_FRAMES = 50 };

typedef struct source_costs {
    guint first_run, runs, batches;
    double scale; /* from the sampled stretch to the whole */
    guint samples;
    double shared_s, partition_s; /* summed over the samples */
} source_costs;

/* Marks all but a few runs of the source as done, and shortens those. */
static void take_sample(study *study, size_t source, source_costs *costs)
{
    const int64_t frames = study_source_result_at(study, source)->frames;
    const int64_t sampled = MIN(frames, MAX(LEAST_FRAMES, frames / SAMPLED_FRACTION));
    costs->scale = sampled > 0 ? (double)frames / (double)sampled : 1;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    guint wanted = SAMPLED_RUNS;
    for (guint i = 0; i < costs->runs; i++) {
        run_state *state = study_state_at(study, costs->first_run + i);
        const bool taken = (guint)g_rand_int_range(random, 0, (gint32)(costs->runs - i)) < wanted;
        wanted -= taken;
        *state = (run_state){source, {taken ? 0 : -1, sampled}, .done = !taken};
        study_run_at(study, costs->first_run + i)->seed = study->options.seed;
    }
}

crowdcut_status estimate_seconds(study *study, pool *pool, double *seconds, crowdcut_error *err)
{
    g_autofree source_costs *costs = g_new0(source_costs, study->sources->len);
    for (guint run = study->runs->len; run-- > 0;) {
        costs[study_state_at(study, run)->source].first_run = run;
        costs[study_state_at(study, run)->source].runs++;
    }
    GQueue *batches = plan_batches(study, pool_size(pool));
    const guint busy_slots = CLAMP(batches->length, 1, (guint)pool_size(pool));
    for (const GList *each = batches->head; each; each = each->next)
        costs[study_state_at(study, planned_run(each->data, 0))->source].batches++;
    g_queue_free_full(batches, planned_batch_destroy);

    for (guint s = 0; s < study->sources->len; s++)
        take_sample(study, s, &costs[s]);
    TRY(schedule_study(study, pool, "sampling", err));
    for (guint run = 0; run < study->runs->len; run++) {
        const run_state *state = study_state_at(study, run);
        source_costs *sum = &costs[state->source];
        sum->samples += state->stretch.first == 0;
        sum->shared_s += state->shared_s;
        sum->partition_s += study_run_at(study, run)->partition_s;
    }
    *seconds = 0;
    for (const source_costs *sum = costs; sum < costs + study->sources->len; sum++)
        *seconds += sum->scale * (sum->batches * sum->shared_s + sum->runs * sum->partition_s) /
                    sum->samples / busy_slots;
    return CROWDCUT_OK;
}
