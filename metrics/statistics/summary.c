#include "metrics/statistics/summary.h"

#include <math.h>
#include <string.h>

#include "metrics/statistics/naming.h"
#include "metrics/statistics/overall.h"

static bool replicates(const run_result *run, const run_result *next)
{
    return next->seed != run->seed && next->ranks == run->ranks && next->every == run->every &&
           !islessgreater(next->sector_size, run->sector_size) &&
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

static void gather_cases(summary *self)
{
    g_autoptr(GHashTable) by_title = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < self->configurations->len; i++) {
        configuration *one = self->configurations->pdata[i];
        const run_result *run = one->runs;
        const char *title = interned("%s on %d rank%s", source_title(run->source), run->ranks,
                                     run->ranks == 1 ? "" : "s");
        if (self->sweeps_view)
            title = interned("%s, view %.12g", title, run->view);
        study_case *group = g_hash_table_lookup(by_title, title);
        if (!group) {
            group = g_new(study_case, 1);
            *group = (study_case){.title = title,
                                  .source = results_source(self->results, run),
                                  .configurations = g_ptr_array_new()};
            g_hash_table_insert(by_title, (char *)title, group);
            g_ptr_array_add(self->cases, group);
        }
        g_ptr_array_add(group->configurations, one);
    }
}

summary *summary_create(const results *study)
{
    summary *self = g_new(summary, 1);
    *self = (summary){.results = study,
                      .configurations = g_ptr_array_new_with_free_func(configuration_destroy),
                      .cases = g_ptr_array_new_with_free_func(study_case_destroy)};
    gather_configurations(self);
    self->sweeps_view = naming_is_swept(self->configurations, "view");
    self->sweeps_sector_size = naming_is_swept(self->configurations, "sector_size");
    naming_assign(self->configurations, self->sweeps_sector_size);
    gather_cases(self);
    self->overall = overall_create(self->cases, study->source_count);
    for (guint i = 0; i < self->cases->len; i++)
        case_judge(self->cases->pdata[i], study);
    if (self->overall)
        case_judge(self->overall, study);
    return self;
}

void summary_destroy(summary *self)
{
    if (self->overall)
        study_case_destroy(self->overall);
    g_ptr_array_unref(self->cases);
    g_ptr_array_unref(self->configurations);
    g_free(self);
}
