#include "harness/search/evaluation.h"

#include <math.h>

#include "harness/catalogue.h"
#include "harness/study/passes.h"
#include "partitioners/core/status.h"

evaluator evaluator_create(study *study, pool *pool)
{
    return (evaluator){study, pool, .made = g_array_new(FALSE, FALSE, sizeof(evaluation)),
                       .known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
}

void evaluator_clear(evaluator *self)
{
    g_array_unref(self->made);
    g_hash_table_unref(self->known);
}

static crowdcut_status add_runs(evaluator *self, run_request request, guint seeds,
                                crowdcut_error *err)
{
    study *study = self->study;
    for (guint s = 0; s < seeds; s++, request.seed++, request.filmed = false) {
        TRY(study_add_run(study, &request, err));
        if (study_run_at(study, study->runs->len - 1)->hindsight)
            return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                                 "%s has read this very movement, and cannot compete on it; plan "
                                 "it from another run",
                                 request.partitioner);
        if (self->store)
            TRY(store_recall(self->store, study, err));
    }
    return CROWDCUT_OK;
}

crowdcut_status evaluator_add(evaluator *self, run_request request, guint seeds, evaluation *out,
                              crowdcut_error *err)
{
    const study *study = self->study;
    g_autofree char *key = g_strdup_printf(
        "%zu %s %d %a %" G_GUINT64_FORMAT " %u %" G_GINT64_FORMAT " %" G_GINT64_FORMAT,
        request.source, request.partitioner, request.ranks, request.sector_size, request.seed,
        seeds, request.stretch.first, request.stretch.frames);
    const guint *place = g_hash_table_lookup(self->known, key);
    if (place) {
        *out = g_array_index(self->made, evaluation, *place);
        return CROWDCUT_OK;
    }
    choice chosen;
    TRY(catalogue_parse(study->settings, request.partitioner, &chosen, err));
    const size_t source = request.source;
    *out = (evaluation){study, source, study->runs->len, seeds};
    request.source -= chosen.type->uses_costs ? 0 : study_source_at(study, source)->earlier_twins;
    TRY(request.source == source ? add_runs(self, request, seeds, err)
                                 : evaluator_add(self, request, seeds, out, err));
    out->source = source;
    g_hash_table_insert(self->known, g_steal_pointer(&key),
                        g_memdup2(&self->made->len, sizeof(guint)));
    g_array_append_val(self->made, *out);
    return CROWDCUT_OK;
}

crowdcut_status evaluator_run(evaluator *self, const char *label, crowdcut_error *err)
{
    TRY(schedule_study(self->study, self->pool, label, err));
    return self->store ? store_save(self->store, self->study, err) : CROWDCUT_OK;
}

const run_result *evaluation_run(const evaluation *self)
{
    const run_result *runs = study_run_at(self->study, self->first_run);
    for (guint s = 1; s < self->seeds; s++)
        if (runs[s].failure)
            return &runs[s];
    return runs;
}

/* The calls' part of the overhead, without the rebuilds. */
static double counted_calls(const evaluation *self, const double *value)
{
    const size_t twin = study_state_at(self->study, self->first_run)->source;
    const run_result *run = study_run_at(self->study, self->first_run);
    const source_result *source = study_source_result_at(self->study, twin);
    const double ticks = run->interval > 0 ? run->interval : run->every * source->ticks_per_frame;
    const bool recurs = ticks < (double)source->frames * source->ticks_per_frame;
    const double rebuilds = recurs ? study_costs(self->study, twin)->rebuild / ticks : 0;
    return fmax(0, value[METRIC_OVERHEAD_CALL] - rebuilds);
}

double evaluation_value(const evaluation *self, guint seed, metric which)
{
    const double *value = study_run_at(self->study, self->first_run + seed)->value;
    const size_t twin = study_state_at(self->study, self->first_run)->source;
    if (twin == self->source)
        return value[which];
    const crowdcut_costs *paid = study_costs(self->study, twin);
    const crowdcut_costs *due = study_costs(self->study, self->source);
    const double work =
        value[METRIC_MEAN_LOAD] > 0 ? value[METRIC_MEAN_WORK] / value[METRIC_MEAN_LOAD] : 1;
    const double halo = work * value[METRIC_OVERHEAD_HALO] * due->halo / paid->halo;
    const double migration =
        work * value[METRIC_OVERHEAD_MIGRATION] * due->migration / paid->migration;
    const double calls = work * counted_calls(self, value) * due->operation / paid->operation;
    return which == METRIC_OVERHEAD             ? value[METRIC_IMBALANCE] + halo + migration + calls
           : which == METRIC_OVERHEAD_IMBALANCE ? value[METRIC_IMBALANCE]
           : which == METRIC_OVERHEAD_HALO      ? halo
           : which == METRIC_OVERHEAD_MIGRATION ? migration
                                                : value[which];
}

double evaluation_mean(const evaluation *self, metric which)
{
    if (evaluation_run(self)->failure)
        return INFINITY;
    double sum = 0;
    for (guint s = 0; s < self->seeds; s++)
        sum += evaluation_value(self, s, which);
    return sum / self->seeds;
}

double evaluation_overhead(const evaluation *self)
{
    return evaluation_mean(self, METRIC_OVERHEAD);
}

double evaluation_saving(const evaluation *self, const evaluation *other)
{
    return 1 - (1 + evaluation_overhead(self)) / (1 + evaluation_overhead(other));
}
