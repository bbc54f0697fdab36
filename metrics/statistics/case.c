#include "metrics/statistics/case.h"

#include <math.h>
#include <string.h>

const char *interned(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_intern_string(text);
}

const char *source_title(const char *name)
{
    g_autofree char *file = g_path_get_basename(name);
    return strcmp(name, "-") == 0 ? "standard input" : g_intern_string(file);
}

size_t configuration_values(const configuration *self, metric which, double *values)
{
    size_t count = 0;
    for (size_t i = 0; i < self->run_count; i++)
        if (!self->runs[i].failure)
            values[count++] = self->runs[i].value[which];
    return count;
}

static bool same_outcome(const run_result *a, const run_result *b)
{
    for (metric m = 0; m < METRIC_COUNT; m++)
        if (islessgreater(a->value[m], b->value[m]))
            return false;
    return a->checksum == b->checksum;
}

configuration *configuration_create(const run_result *runs, size_t count)
{
    configuration *self = g_new(configuration, 1);
    *self = (configuration){.runs = runs, .run_count = count, .p_value = NAN};
    const run_result *first = NULL;
    bool identical = true;
    for (const run_result *run = runs; run < runs + count; run++) {
        if (run->failure && self->failures++ == 0)
            self->failure = run->failure;
        if (!run->failure) {
            first = first ? first : run;
            identical = identical && same_outcome(first, run);
        }
    }
    self->samples = first && identical ? 1 : count - self->failures;

    g_autofree double *values = g_new(double, count);
    for (metric m = 0; m < METRIC_COUNT; m++) {
        configuration_values(self, m, values);
        self->value[m] = estimate_mean(values, self->samples);
    }
    return self;
}

void configuration_destroy(void *self)
{
    configuration *gone = self;
    if (gone->members) {
        g_ptr_array_unref(gone->members);
        g_free((run_result *)gone->runs);
    }
    g_free(gone);
}

const source_result *results_source(const results *study, const run_result *run)
{
    size_t i = 0;
    while (i + 1 < study->source_count && strcmp(study->sources[i].name, run->source) != 0)
        i++;
    return &study->sources[i];
}

study_case *study_case_create(const char *name, int ranks, const source_result *origin)
{
    const study_case self = {
        name, interned("%s on %d rank%s", name, ranks, ranks == 1 ? "" : "s"), ranks, origin,
        .configurations = g_ptr_array_new_with_free_func(origin ? NULL : configuration_destroy)};
    return g_memdup2(&self, sizeof self);
}

bool case_has_leader(const study_case *self)
{
    for (crowdcut_level level = 0; level < CROWDCUT_LEVEL_COUNT; level++)
        if (self->verdicts[level].leader)
            return true;
    return false;
}

void study_case_destroy(void *self)
{
    g_ptr_array_unref(((study_case *)self)->configurations);
    g_free(self);
}
