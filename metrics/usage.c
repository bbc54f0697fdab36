#include "metrics/usage.h"

#include <math.h>

const char *const phase_names[PHASE_COUNT] = {
    "agents", "synchronisation", "partitioning", "migration", "waiting", "output", "start"};

const char *const phase_helps[PHASE_COUNT] = {
    [PHASE_AGENTS] = "stepping the rank's own agents",
    [PHASE_SYNCHRONISATION] = "exchanging the halo, the foreign agents in sight",
    [PHASE_PARTITIONING] = "the partitioner's calls",
    [PHASE_MIGRATION] = "handing agents to other ranks",
    [PHASE_WAITING] = "waiting for other ranks",
    [PHASE_OUTPUT] = "writing the log and the pictures"};

const char *const channel_names[CHANNEL_COUNT] = {"halo",         "migration", "subscription",
                                                  "partitioning", "trace",     "output"};

static double sum_before(const double *seconds, phase end)
{
    double sum = 0;
    for (phase p = 0; p < end; p++)
        sum += seconds[p];
    return sum;
}

double usage_wall_s(const rank_usage *usage, int ranks)
{
    double most = 0;
    for (int r = 0; r < ranks; r++)
        most = fmax(most, sum_before(usage[r].wall_s, PHASE_START));
    return most;
}

double usage_busiest_s(const rank_usage *usage, int ranks)
{
    double most = 0;
    for (int r = 0; r < ranks; r++)
        most = fmax(most, sum_before(usage[r].cpu_s, PHASE_WAITING));
    return most;
}

int64_t usage_bytes(const rank_usage *usage, int ranks, channel which)
{
    int64_t sum = 0;
    for (int r = 0; r < ranks; r++)
        sum += usage[r].bytes[which];
    return sum;
}
