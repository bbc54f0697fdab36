#include "metrics/statistics/summary.h"

#include <math.h>
#include <string.h>

#include "metrics/statistics/naming.h"
#include "metrics/statistics/overall.h"

static bool replicates(const run_result *run, const run_result *next)
{
    return next->seed != run->seed && next->ranks == run->ranks && next->every == run->every &&
           next->interval == run->interval && !islessgreater(next->sector_size, run->sector_size) &&
           !islessgreater(next->view, run->view) && strcmp(next->source, run->source) == 0 &&
           strcmp(next->partitioner, run->partitioner) == 0;
}

static void gather_configurations(summary *self)
{
    const run_result *runs = self->results->runs;
    for (size_t first = 0, end; first < self->results->run_count; first = end) {
        end = first + 1;
        while (end < self->results->run_count && replicates(&runs[first], &runs[end]))
            end++;
        g_ptr_array_add(self->configurations, configuration_create(&runs[first], end - first));
    }
}

/* Two files of one name keep their paths. */
static const char *series_name(const summary *self, const run_result *run)
{
    const char *name = source_title(run->source);
    for (size_t s = 0; s < self->results->source_count; s++) {
        const char *other = self->results->sources[s].name;
        if (strcmp(other, run->source) != 0 && strcmp(source_title(other), name) == 0)
            name = run->source;
    }
    return self->sweeps_view ? interned("%s, view %.12g", name, run->view) : g_intern_string(name);
}

static study_case *case_for(summary *self, GPtrArray *series, const run_result *run)
{
    guint c = 0;
    while (c < series->len && ((study_case *)series->pdata[c])->ranks < run->ranks)
        c++;
    if (c == series->len || ((study_case *)series->pdata[c])->ranks > run->ranks) {
        g_ptr_array_insert(series, (int)c,
                           study_case_create(series_name(self, run), run->ranks,
                                             results_source(self->results, run)));
        g_ptr_array_add(self->cases, series->pdata[c]);
    }
    return series->pdata[c];
}

static void gather_cases(summary *self)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < self->configurations->len; i++) {
        configuration *one = self->configurations->pdata[i];
        const char *key =
            interned("%s %a", one->runs->source, self->sweeps_view ? one->runs->view : 0);
        GPtrArray *series = g_hash_table_lookup(by_key, key);
        if (!series) {
            series = g_ptr_array_new();
            g_hash_table_insert(by_key, (char *)key, series);
            g_ptr_array_add(self->series, series);
        }
        g_ptr_array_add(case_for(self, series, one->runs)->configurations, one);
    }
}

summary *summary_create(const results *study)
{
    summary *self = g_new(summary, 1);
    *self = (summary){.results = study,
                      .configurations = g_ptr_array_new_with_free_func(configuration_destroy),
                      .cases = g_ptr_array_new_with_free_func(study_case_destroy),
                      .series = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};
    gather_configurations(self);
    self->sweeps_view = naming_is_swept(self->configurations, "view");
    self->sweeps_sector_size = naming_is_swept(self->configurations, "sector_size");
    naming_assign(self->configurations, self->sweeps_sector_size);
    gather_cases(self);
    for (guint i = 0; i < self->cases->len; i++)
        case_judge(self->cases->pdata[i]);
    self->overall = overall_create(self->series, self->sweeps_view ? "cases" : "sources");
    return self;
}

void summary_destroy(summary *self)
{
    g_clear_pointer(&self->overall, g_ptr_array_unref);
    g_ptr_array_unref(self->series);
    g_ptr_array_unref(self->cases);
    g_ptr_array_unref(self->configurations);
    g_free(self);
}
