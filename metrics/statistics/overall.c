/* Sources are combined by the geometric mean of their tick times, (prod (1 + overhead))^(1/n) - 1,
 * so that each weighs the same whatever its size. Other fractions are treated alike. Counts are
 * added up and amounts averaged, since one zero would decide their geometric mean. All is done seed
 * by seed, which keeps the samples paired. */
#include "metrics/statistics/overall.h"

#include <gsl/gsl_sort.h>
#include <math.h>

static const run_result *finished_run(const configuration *one, size_t seed)
{
    return seed < one->run_count && !one->runs[seed].failure ? &one->runs[seed] : NULL;
}

static double combine(metric which, const double *values, size_t count)
{
    if (metric_infos[which].is_fraction)
        return shifted_geometric_mean(values, count);
    return estimate_mean(values, count).mean * (metric_infos[which].is_count ? (double)count : 1);
}

static void combine_runs(const GPtrArray *members, size_t seed, run_result *mean)
{
    mean->failure = NULL;
    mean->checksum = 0;
    for (guint c = 0; c < members->len; c++) {
        const configuration *member = members->pdata[c];
        if (!finished_run(member, seed)) {
            mean->failure = interned("no result for %s", source_title(member->runs->source));
            return;
        }
        mean->checksum += member->runs[seed].checksum;
    }
    g_autofree double *values = g_new(double, members->len);
    for (metric m = 0; m < METRIC_COUNT; m++) {
        for (guint c = 0; c < members->len; c++)
            values[c] = finished_run(members->pdata[c], seed)->value[m];
        mean->value[m] = combine(m, values, members->len);
    }
}

static configuration *combine_configurations(GPtrArray *members)
{
    const configuration *first = members->pdata[0];
    run_result *runs = g_memdup2(first->runs, first->run_count * sizeof *runs);
    for (size_t seed = 0; seed < first->run_count; seed++)
        combine_runs(members, seed, &runs[seed]);
    configuration *mean = configuration_create(runs, first->run_count);
    mean->label = first->label;
    mean->family = first->family;
    mean->family_index = first->family_index;
    mean->variant = first->variant;
    mean->members = g_ptr_array_ref(members);
    return mean;
}

static study_case *case_at(const GPtrArray *all, guint series, guint index)
{
    return ((const GPtrArray *)all->pdata[series])->pdata[index];
}

/* A partitioner's default level may differ with the source. */
static const char *key_of(const configuration *one)
{
    return interned("%d %s", one->runs->level, one->label);
}

static study_case *combine_cases(const GPtrArray *all, guint index, const char *name)
{
    study_case *overall = study_case_create(name, case_at(all, 0, index)->ranks, NULL);
    g_autoptr(GHashTable) by_key =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint s = 0; s < all->len; s++) {
        const GPtrArray *own = case_at(all, s, index)->configurations;
        for (guint i = 0; i < own->len; i++) {
            const char *key = key_of(own->pdata[i]);
            if (!g_hash_table_contains(by_key, key))
                g_hash_table_insert(by_key, (char *)key, g_ptr_array_new());
            GPtrArray *members = g_hash_table_lookup(by_key, key);
            if (members->len != s)
                continue;
            g_ptr_array_add(members, own->pdata[i]);
            if (members->len == all->len)
                g_ptr_array_add(overall->configurations, combine_configurations(members));
        }
    }
    case_judge(overall);
    return overall;
}

static bool has_leaders(const GPtrArray *series)
{
    for (guint c = 0; c < series->len; c++)
        if (!case_has_leader(series->pdata[c]))
            return false;
    return true;
}

static bool same_ranks(const GPtrArray *a, const GPtrArray *b)
{
    for (guint c = 0; c < MIN(a->len, b->len); c++)
        if (((const study_case *)a->pdata[c])->ranks != ((const study_case *)b->pdata[c])->ranks)
            return false;
    return a->len == b->len;
}

GPtrArray *overall_create(const GPtrArray *all, const char *noun)
{
    g_autoptr(GPtrArray) judged = g_ptr_array_new();
    for (guint s = 0; s < all->len; s++) {
        if (!has_leaders(all->pdata[s]))
            continue;
        g_ptr_array_add(judged, all->pdata[s]);
        if (!same_ranks(judged->pdata[0], all->pdata[s]))
            return NULL;
    }
    if (judged->len < 2)
        return NULL;
    g_autoptr(GPtrArray) overall = g_ptr_array_new_with_free_func(study_case_destroy);
    for (guint c = 0; c < ((const GPtrArray *)judged->pdata[0])->len; c++)
        g_ptr_array_add(overall, combine_cases(judged, c, interned("%u %s", judged->len, noun)));
    return has_leaders(overall) ? g_steal_pointer(&overall) : NULL;
}

static double tick_time(const configuration *mean, guint member, size_t seed)
{
    const run_result *run = finished_run(mean->members->pdata[member], seed);
    return run ? 1 + run->value[METRIC_OVERHEAD] : INFINITY;
}

GArray *overall_profile(const study_case *overall, const configuration *one)
{
    GArray *ratios = g_array_new(false, false, sizeof(double));
    for (guint member = 0; member < one->members->len; member++)
        for (size_t seed = 0; seed < one->run_count; seed++) {
            double shortest = G_MAXDOUBLE;
            for (guint i = 0; i < overall->configurations->len; i++) {
                const configuration *rival = overall->configurations->pdata[i];
                if (rival->runs->level == one->runs->level && !rival->runs->hindsight)
                    shortest = fmin(shortest, tick_time(rival, member, seed));
            }
            const double ratio = tick_time(one, member, seed) / shortest;
            g_array_append_val(ratios, ratio);
        }
    gsl_sort((double *)ratios->data, 1, ratios->len);
    return ratios;
}
