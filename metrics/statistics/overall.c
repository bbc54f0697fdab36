#include "metrics/statistics/overall.h"

#include <gsl/gsl_sort.h>
#include <math.h>

static bool anybody_finished(const contest *group)
{
    for (guint i = 0; i < group->entrants->len; i++)
        if (!((const entrant *)group->entrants->pdata[i])->failure)
            return true;
    return false;
}

/* Maps each label to an array with its entrant, or NULL, in each of the contests. */
static GHashTable *line_up(const GPtrArray *contests)
{
    GHashTable *lines =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint c = 0; c < contests->len; c++) {
        const contest *group = contests->pdata[c];
        for (guint i = 0; i < group->entrants->len; i++) {
            entrant *one = group->entrants->pdata[i];
            GPtrArray *line = g_hash_table_lookup(lines, one->label);
            if (!line) {
                line = g_ptr_array_new();
                g_ptr_array_set_size(line, (int)contests->len);
                g_hash_table_insert(lines, (char *)one->label, line);
            }
            line->pdata[c] = one;
        }
    }
    return lines;
}

/* Not so among a tuning's finalists, which differ with the rank count. */
static bool same_entrants_throughout(const summary *self)
{
    g_autoptr(GHashTable) lines = line_up(self->contests);
    return g_hash_table_size(lines) * self->contests->len == self->entrants->len;
}

static const run_result *finished_run(const entrant *one, size_t seed)
{
    return one && seed < one->run_count && !one->runs[seed].failure ? &one->runs[seed] : NULL;
}

static void average_runs(summary *self, const GPtrArray *contests, const GPtrArray *line,
                         size_t seed, run_result *mean)
{
    mean->failure = NULL;
    mean->checksum = 0;
    for (guint c = 0; c < line->len; c++) {
        const run_result *run = finished_run(line->pdata[c], seed);
        if (!run) {
            const contest *group = contests->pdata[c];
            mean->failure = summary_print(self, "no result for %s", group->title);
            return;
        }
        mean->checksum += run->checksum;
    }
    g_autofree double *values = g_new(double, line->len);
    for (metric m = 0; m < METRIC_COUNT; m++) {
        for (guint c = 0; c < line->len; c++)
            values[c] = finished_run(line->pdata[c], seed)->value[m];
        mean->value[m] = shifted_geometric_mean(values, line->len);
    }
}

static entrant *average_entrants(summary *self, const GPtrArray *contests, GPtrArray *line,
                                 const entrant *first)
{
    run_result *runs = g_memdup2(first->runs, first->run_count * sizeof *runs);
    for (size_t seed = 0; seed < first->run_count; seed++)
        average_runs(self, contests, line, seed, &runs[seed]);
    entrant *mean = entrant_create(runs, first->run_count);
    mean->label = first->label;
    mean->family = first->family;
    mean->family_index = first->family_index;
    mean->variant = first->variant;
    mean->members = g_ptr_array_ref(line);
    return mean;
}

contest *overall_create(summary *self)
{
    g_autoptr(GPtrArray) contests = g_ptr_array_new();
    for (guint c = 0; c < self->contests->len; c++)
        if (anybody_finished(self->contests->pdata[c]))
            g_ptr_array_add(contests, self->contests->pdata[c]);
    if (contests->len < 2 || !same_entrants_throughout(self))
        return NULL;

    const bool one_each = self->contests->len == self->results->source_count;
    contest *overall = g_new(contest, 1);
    *overall = (contest){
        .title = summary_print(self, "%u %s", contests->len, one_each ? "sources" : "cases"),
        .entrants = g_ptr_array_new_with_free_func(entrant_destroy)};
    g_autoptr(GHashTable) lines = line_up(contests);
    for (guint i = 0; i < self->entrants->len; i++) {
        const entrant *first = self->entrants->pdata[i];
        GPtrArray *line = g_hash_table_lookup(lines, first->label);
        if (line)
            g_ptr_array_add(overall->entrants, average_entrants(self, contests, line, first));
        g_hash_table_remove(lines, first->label);
    }
    return overall;
}

static double tick_time(const entrant *one, size_t seed)
{
    const run_result *run = finished_run(one, seed);
    return run ? 1 + run->value[METRIC_OVERHEAD] : INFINITY;
}

GPtrArray *overall_profiles(const summary *self)
{
    const GPtrArray *means = self->overall->entrants;
    g_autoptr(GHashTable) lines = line_up(self->contests);
    GPtrArray *profiles = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < means->len; i++)
        g_ptr_array_add(profiles, g_array_new(false, false, sizeof(double)));

    for (guint c = 0; c < self->contests->len; c++) {
        const GPtrArray *rivals = ((const contest *)self->contests->pdata[c])->entrants;
        for (size_t seed = 0; seed < ((const entrant *)rivals->pdata[0])->run_count; seed++) {
            double shortest = G_MAXDOUBLE;
            for (guint i = 0; i < rivals->len; i++)
                shortest = fmin(shortest, tick_time(rivals->pdata[i], seed));
            for (guint i = 0; i < means->len; i++) {
                const entrant *mean = means->pdata[i];
                const GPtrArray *line = g_hash_table_lookup(lines, mean->label);
                const double ratio = tick_time(line->pdata[c], seed) / shortest;
                g_array_append_val(profiles->pdata[i], ratio);
            }
        }
    }
    for (guint i = 0; i < profiles->len; i++) {
        GArray *ratios = profiles->pdata[i];
        gsl_sort((double *)ratios->data, 1, ratios->len);
    }
    return profiles;
}
