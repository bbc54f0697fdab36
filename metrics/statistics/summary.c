#include "metrics/statistics/summary.h"

#include <math.h>
#include <string.h>

#include "metrics/statistics/naming.h"
#include "metrics/statistics/overall.h"
#include "metrics/statistics/verdict.h"

const char *summary_print(summary *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert_const(self->strings, text);
}

const char *source_title(const char *name)
{
    return strcmp(name, "-") == 0 ? "standard input" : name;
}

size_t entrant_values(const entrant *self, metric which, double *values)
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

entrant *entrant_create(const run_result *runs, size_t count)
{
    entrant *self = g_new(entrant, 1);
    *self = (entrant){.runs = runs, .run_count = count, .p_value = NAN};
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
        entrant_values(self, m, values);
        self->value[m] = estimate_mean(values, self->samples);
    }
    return self;
}

void entrant_destroy(void *self)
{
    entrant *gone = self;
    if (gone->members) {
        g_ptr_array_unref(gone->members);
        g_free((run_result *)gone->runs);
    }
    g_free(gone);
}

static bool replicates(const run_result *run, const run_result *next)
{
    return next->seed != run->seed && next->ranks == run->ranks && next->every == run->every &&
           !islessgreater(next->sector_size, run->sector_size) &&
           !islessgreater(next->view, run->view) && strcmp(next->source, run->source) == 0 &&
           strcmp(next->partitioner, run->partitioner) == 0;
}

static void gather_entrants(summary *self)
{
    const run_result *runs = self->results->runs;
    for (size_t first = 0, end; first < self->results->run_count; first = end) {
        end = first + 1;
        while (end < self->results->run_count && replicates(&runs[first], &runs[end]))
            end++;
        g_ptr_array_add(self->entrants, entrant_create(&runs[first], end - first));
    }
}

const source_result *results_source(const results *study, const run_result *run)
{
    size_t i = 0;
    while (i + 1 < study->source_count && strcmp(study->sources[i].name, run->source) != 0)
        i++;
    return &study->sources[i];
}

static void gather_contests(summary *self)
{
    g_autoptr(GHashTable) by_title = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < self->entrants->len; i++) {
        entrant *one = self->entrants->pdata[i];
        const run_result *run = one->runs;
        const char *title = summary_print(self, "%s on %d rank%s", source_title(run->source),
                                          run->ranks, run->ranks == 1 ? "" : "s");
        if (self->sweeps_view)
            title = summary_print(self, "%s, view %.12g", title, run->view);
        contest *group = g_hash_table_lookup(by_title, title);
        if (!group) {
            group = g_new(contest, 1);
            *group = (contest){.title = title,
                               .source = results_source(self->results, run),
                               .entrants = g_ptr_array_new()};
            g_hash_table_insert(by_title, (char *)title, group);
            g_ptr_array_add(self->contests, group);
        }
        g_ptr_array_add(group->entrants, one);
    }
}

static void contest_destroy(void *self)
{
    g_ptr_array_unref(((contest *)self)->entrants);
    g_free(self);
}

summary *summary_create(const results *study)
{
    summary *self = g_new(summary, 1);
    *self = (summary){.results = study,
                      .entrants = g_ptr_array_new_with_free_func(entrant_destroy),
                      .contests = g_ptr_array_new_with_free_func(contest_destroy),
                      .strings = g_string_chunk_new(4096)};
    gather_entrants(self);
    naming_assign(self);
    gather_contests(self);
    self->overall = overall_create(self);
    for (guint i = 0; i < self->contests->len; i++)
        verdict_judge(self->contests->pdata[i], study);
    if (self->overall)
        verdict_judge(self->overall, study);
    return self;
}

void summary_destroy(summary *self)
{
    if (self->overall)
        contest_destroy(self->overall);
    g_ptr_array_unref(self->contests);
    g_ptr_array_unref(self->entrants);
    g_string_chunk_free(self->strings);
    g_free(self);
}
