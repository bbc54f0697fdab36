#include "partitioners/core/costs.h"

overhead_parts costs_apply(const crowdcut_costs *costs, const cost_counts *counts, int ranks)
{
    const double ideal = counts->mean_load;
    if (ideal <= 0)
        return (overhead_parts){0};
    return (overhead_parts){
        .imbalance = (counts->max_load - ideal) / ideal,
        .halo = costs->halo * counts->max_halo / ideal,
        .sector = costs->sector * counts->max_subscribed / ideal,
        .message = costs->message * counts->max_messages / ideal,
        .migration = costs->migration * counts->migrations / ranks / ideal,
        .call = costs->call * counts->calls / ideal,
    };
}

double overhead_total(const overhead_parts *parts)
{
    return parts->imbalance + parts->halo + parts->sector + parts->message + parts->migration +
           parts->call;
}
