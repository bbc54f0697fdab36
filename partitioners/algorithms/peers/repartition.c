#include "partitioners/algorithms/peers/adapter.h"

#include <math.h>

double migration_in_halos(const crowdcut_costs *costs, double payback_ticks)
{
    if (costs->migration >= 1e3 * costs->halo * payback_ticks)
        return 1e3;
    return fmax(1e-3, costs->migration / (costs->halo * payback_ticks));
}

static double most_load(const crowdcut_call *call, double slack, const int *owner)
{
    int64_t load[CROWDCUT_MAX_RANKS] = {0};
    int64_t total = 0;
    for (int s = 0; s < call->items.count; s++) {
        load[owner[s]] += call->items.load[s];
        total += call->items.load[s];
    }
    double most = (1 + slack) * (double)total / call->setup->ranks;
    for (int r = 0; r < call->setup->ranks; r++)
        most = fmax(most, (double)load[r]);
    return most;
}

static int64_t total_halo(const crowdcut_items *items, crowdcut_rows seen_by, const int *owner)
{
    int counted[CROWDCUT_MAX_RANKS] = {0}; /* one past the last sector that the rank holds */
    int64_t halo = 0;
    for (int s = 0; s < items->count; s++) {
        counted[owner[s]] = s + 1;
        for (int e = seen_by.start[s]; e < seen_by.start[s + 1]; e++) {
            const int rank = owner[seen_by.sector[e]];
            halo += counted[rank] == s + 1 ? 0 : items->agents[s];
            counted[rank] = s + 1;
        }
    }
    return halo;
}

bool repartition_pays(const crowdcut_call *call, crowdcut_rows seen_by, double slack,
                      double payback_ticks, const int *present, const int *proposed)
{
    const crowdcut_items *items = &call->items;
    const double relief = most_load(call, slack, present) - most_load(call, slack, proposed);
    if (relief != 0)
        return relief > 0;
    int64_t migrants = 0;
    for (int s = 0; s < items->count; s++)
        migrants += present[s] == proposed[s] ? 0 : items->agents[s];
    return (double)(total_halo(items, seen_by, present) - total_halo(items, seen_by, proposed)) >
           (double)migrants * migration_in_halos(&call->setup->costs, payback_ticks);
}
