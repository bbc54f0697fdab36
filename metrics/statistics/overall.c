/* Cases are combined by the geometric mean of their tick times, (prod (1 + overhead))^(1/n) - 1, so
 * that each weighs the same whatever its size. The mean is taken seed by seed, which keeps the
 * samples paired. */
#include "metrics/statistics/overall.h"

#include <gsl/gsl_sort.h>
#include <math.h>

static bool anybody_finished(const study_case *group)
{
    for (guint i = 0; i < group->configurations->len; i++)
        if (!((const configuration *)group->configurations->pdata[i])->failure)
            return true;
    return false;
}

/* Maps each label to an array with its configuration, or NULL, in each of the cases. */
static GHashTable *group_by_label(const GPtrArray *cases)
{
    GHashTable *lines =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint c = 0; c < cases->len; c++) {
        const study_case *group = cases->pdata[c];
        for (guint i = 0; i < group->configurations->len; i++) {
            configuration *one = group->configurations->pdata[i];
            GPtrArray *line = g_hash_table_lookup(lines, one->label);
            if (!line) {
                line = g_ptr_array_new();
                g_ptr_array_set_size(line, (int)cases->len);
                g_hash_table_insert(lines, (char *)one->label, line);
            }
            line->pdata[c] = one;
        }
    }
    return lines;
}

static const run_result *finished_run(const configuration *one, size_t seed)
{
    return one && seed < one->run_count && !one->runs[seed].failure ? &one->runs[seed] : NULL;
}

static void average_runs(const GPtrArray *cases, const GPtrArray *line, size_t seed,
                         run_result *mean)
{
    mean->failure = NULL;
    mean->checksum = 0;
    for (guint c = 0; c < line->len; c++) {
        const run_result *run = finished_run(line->pdata[c], seed);
        if (!run) {
            const study_case *group = cases->pdata[c];
            mean->failure = interned("no result for %s", group->title);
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

static configuration *average_configurations(const GPtrArray *cases, GPtrArray *line,
                                             const configuration *first)
{
    run_result *runs = g_memdup2(first->runs, first->run_count * sizeof *runs);
    for (size_t seed = 0; seed < first->run_count; seed++)
        average_runs(cases, line, seed, &runs[seed]);
    configuration *mean = configuration_create(runs, first->run_count);
    mean->label = first->label;
    mean->family = first->family;
    mean->family_index = first->family_index;
    mean->variant = first->variant;
    mean->members = g_ptr_array_ref(line);
    return mean;
}

study_case *overall_create(const GPtrArray *all, size_t sources)
{
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    g_autoptr(GHashTable) labels = group_by_label(all);
    for (guint c = 0; c < all->len; c++) {
        study_case *group = all->pdata[c];
        /* A tuning's finalists differ with the rank count. */
        if (group->configurations->len != g_hash_table_size(labels))
            return NULL;
        if (anybody_finished(group))
            g_ptr_array_add(cases, group);
    }
    if (cases->len < 2)
        return NULL;

    study_case *overall = g_new(study_case, 1);
    *overall = (study_case){
        .title = interned("%u %s", cases->len, all->len == sources ? "sources" : "cases"),
        .configurations = g_ptr_array_new_with_free_func(configuration_destroy)};
    g_autoptr(GHashTable) lines = group_by_label(cases);
    const GPtrArray *firsts = ((const study_case *)all->pdata[0])->configurations;
    for (guint i = 0; i < firsts->len; i++) {
        const configuration *first = firsts->pdata[i];
        GPtrArray *line = g_hash_table_lookup(lines, first->label);
        g_ptr_array_add(overall->configurations, average_configurations(cases, line, first));
    }
    return overall;
}

static double tick_time(const configuration *one, size_t seed)
{
    const run_result *run = finished_run(one, seed);
    return run ? 1 + run->value[METRIC_OVERHEAD] : INFINITY;
}

GPtrArray *overall_profiles(const study_case *overall, const GPtrArray *cases)
{
    const GPtrArray *means = overall->configurations;
    g_autoptr(GHashTable) lines = group_by_label(cases);
    GPtrArray *profiles = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < means->len; i++)
        g_ptr_array_add(profiles, g_array_new(false, false, sizeof(double)));

    for (guint c = 0; c < cases->len; c++) {
        const GPtrArray *rivals = ((const study_case *)cases->pdata[c])->configurations;
        for (size_t seed = 0; seed < ((const configuration *)rivals->pdata[0])->run_count; seed++) {
            double shortest = G_MAXDOUBLE;
            for (guint i = 0; i < rivals->len; i++)
                shortest = fmin(shortest, tick_time(rivals->pdata[i], seed));
            for (guint i = 0; i < means->len; i++) {
                const configuration *mean = means->pdata[i];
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
