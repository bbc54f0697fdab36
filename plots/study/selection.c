#include "plots/study/charts.h"

#include "plots/palette.h"

static int by_overhead(const void *left, const void *right)
{
    const double a = (*(configuration *const *)left)->value[METRIC_OVERHEAD].mean;
    const double b = (*(configuration *const *)right)->value[METRIC_OVERHEAD].mean;
    return (a > b) - (a < b);
}

GPtrArray *selection_choose(const study_case *group, guint most)
{
    g_autoptr(GPtrArray) finished = g_ptr_array_new();
    for (guint i = 0; i < group->configurations->len; i++)
        if (!((const configuration *)group->configurations->pdata[i])->failure)
            g_ptr_array_add(finished, group->configurations->pdata[i]);
    g_ptr_array_sort(finished, by_overhead);

    g_autoptr(GHashTable) chosen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) families = g_hash_table_new(NULL, NULL);
    for (crowdcut_level level = 0; level < CROWDCUT_LEVEL_COUNT; level++)
        if (group->verdicts[level].leader)
            g_hash_table_add(chosen, (void *)group->verdicts[level].leader);
    for (guint i = 0; i < finished->len && g_hash_table_size(chosen) < most; i++) {
        configuration *one = finished->pdata[i];
        if (g_hash_table_add(families, GINT_TO_POINTER(one->family_index)))
            g_hash_table_add(chosen, one);
    }
    /* Of a large sweep, the best of each family says more than a dozen near twins. */
    const bool fill = finished->len <= most / 2 || g_hash_table_size(families) == 1;
    for (guint i = 0; fill && i < MIN(finished->len, most / 2); i++)
        g_hash_table_add(chosen, finished->pdata[i]);

    GPtrArray *shown = g_ptr_array_new();
    for (guint i = 0; i < group->configurations->len; i++)
        if (g_hash_table_contains(chosen, group->configurations->pdata[i]))
            g_ptr_array_add(shown, group->configurations->pdata[i]);
    return shown;
}

int selection_style(const summary *study, const configuration *one)
{
    for (guint i = 0; i < study->configurations->len; i++)
        if (((const configuration *)study->configurations->pdata[i])->family_index > 0)
            return one->family_index + PALETTE_SIZE * one->variant;
    return one->variant;
}

char *case_figure_name(const summary *study, const study_case *group, const char *subject)
{
    if (!group->source && study->overall->len == 1)
        return g_strconcat("overall ", subject, NULL);
    const bool one_each = study->cases->len == study->series->len;
    return g_strconcat(one_each ? group->name : group->title, " ", subject, NULL);
}
