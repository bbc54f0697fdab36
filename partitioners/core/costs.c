#include "partitioners/core/costs.h"

crowdcut_costs costs_scaled(const crowdcut_costs *costs, double factor)
{
    return (crowdcut_costs){.halo = factor * costs->halo,
                            .migration = factor * costs->migration,
                            .sector = factor * costs->sector,
                            .message = factor * costs->message,
                            .call = factor * costs->call,
                            .subscription = factor * costs->subscription,
                            .handover = factor * costs->handover,
                            .pair = factor * costs->pair,
                            .rebuild = costs->rebuild,
                            .operation = factor * costs->operation};
}

overhead_parts costs_apply(const crowdcut_costs *costs, const cost_counts *counts, int ranks)
{
    const double ideal = counts->mean_work;
    if (ideal <= 0)
        return (overhead_parts){0};
    return (overhead_parts){
        .imbalance = (counts->max_work - ideal) / ideal,
        .halo = costs->halo * counts->max_halo / ideal,
        .sector = costs->sector * counts->max_subscribed / ideal,
        .message = costs->message * counts->max_messages / ideal,
        .migration = costs->migration * counts->migrations / ranks / ideal,
        .call = (costs->call * counts->calls + costs->operation * counts->operations +
                 costs->rebuild * counts->due_work) /
                ideal,
        .subscription = costs->subscription * counts->subscriptions / ranks / ideal,
        .handover = costs->handover * counts->handovers / ranks / ideal,
    };
}

double overhead_total(const overhead_parts *parts)
{
    return parts->imbalance + parts->halo + parts->sector + parts->message + parts->migration +
           parts->call + parts->subscription + parts->handover;
}
