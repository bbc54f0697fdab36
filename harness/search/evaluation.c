#include "harness/search/evaluation.h"

#include <math.h>

#include "harness/catalogue.h"
#include "harness/study/schedule.h"
#include "partitioners/core/status.h"

evaluator evaluator_create(pool *pool)
{
    return (evaluator){pool, g_ptr_array_new(), g_array_new(FALSE, FALSE, sizeof(evaluation)),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
}

void evaluator_clear(evaluator *self)
{
    g_ptr_array_unref(self->studies);
    g_array_unref(self->made);
    g_hash_table_unref(self->known);
}

static char *key_of(const run_request *request, guint seeds, const study *payer)
{
    return g_strdup_printf(
        "%s %d %a %" G_GUINT64_FORMAT " %u %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s",
        request->partitioner, request->ranks, request->sector_size, request->seed, seeds,
        request->stretch.first, request->stretch.frames, payer->costs_name);
}

static bool look_up(const evaluator *self, const run_request *request, guint seeds,
                    const study *payer, evaluation *out)
{
    g_autofree char *key = key_of(request, seeds, payer);
    const guint *place = g_hash_table_lookup(self->known, key);
    if (place)
        *out = g_array_index(self->made, evaluation, *place);
    return place != NULL;
}

crowdcut_status evaluator_add(evaluator *self, study *study, run_request request, guint seeds,
                              evaluation *out, crowdcut_error *err)
{
    if (look_up(self, &request, seeds, study, out))
        return CROWDCUT_OK;
    if (!g_ptr_array_find(self->studies, study, NULL))
        g_ptr_array_add(self->studies, study);
    choice chosen;
    TRY(catalogue_parse(study->settings, request.partitioner, &chosen, err));
    /* Only a partitioner that looks at the prices has to run again under others. */
    bool found = false;
    for (guint s = 0; s < self->studies->len && !found && !chosen.type->uses_costs; s++)
        found = look_up(self, &request, seeds, self->studies->pdata[s], out);
    if (!found)
        *out = (evaluation){.study = study, .first_run = study->runs->len, .seeds = seeds};
    out->payer = study;
    g_hash_table_insert(self->known, key_of(&request, seeds, study),
                        g_memdup2(&self->made->len, sizeof(guint)));
    g_array_append_val(self->made, *out);
    for (guint s = 0; s < seeds && !found; s++, request.seed++, request.filmed = false)
        TRY(study_add_run(study, &request, err));
    return CROWDCUT_OK;
}

crowdcut_status evaluator_run(evaluator *self, const char *label, crowdcut_error *err)
{
    for (guint s = 0; s < self->studies->len; s++)
        TRY(schedule_study(self->studies->pdata[s], self->pool, label, err));
    return CROWDCUT_OK;
}

const run_result *evaluation_run(const evaluation *self)
{
    const run_result *runs = study_run_at(self->study, self->first_run);
    for (guint s = 1; s < self->seeds; s++)
        if (runs[s].failure)
            return &runs[s];
    return runs;
}

static double repriced(const evaluation *self, const double *value, metric which)
{
    const crowdcut_costs *paid = &self->study->profile.costs;
    const crowdcut_costs *due = &self->payer->profile.costs;
    if (paid == due)
        return value[which];
    const double halo = value[METRIC_OVERHEAD_HALO] * (due->halo / paid->halo - 1);
    const double migration =
        value[METRIC_OVERHEAD_MIGRATION] * (due->migration / paid->migration - 1);
    return value[which] + (which == METRIC_OVERHEAD || which == METRIC_OVERHEAD_HALO ? halo : 0) +
           (which == METRIC_OVERHEAD || which == METRIC_OVERHEAD_MIGRATION ? migration : 0);
}

double evaluation_mean(const evaluation *self, metric which)
{
    if (evaluation_run(self)->failure)
        return INFINITY;
    double sum = 0;
    for (guint s = 0; s < self->seeds; s++)
        sum += repriced(self, study_run_at(self->study, self->first_run + s)->value, which);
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
