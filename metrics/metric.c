#include "metrics/metric.h"

const metric_info metric_infos[METRIC_COUNT] = {
    [METRIC_MIGRATIONS] = {"migrations", .is_count = true, .is_cost = true},
    [METRIC_IMBALANCE] = {"imbalance", .is_fraction = true, .is_cost = true},
    [METRIC_DEVIATION] = {"deviation", .is_fraction = true, .is_cost = true},
    [METRIC_HALO] = {"halo", .is_cost = true},
    [METRIC_HALO_MAX] = {"halo_max", .is_cost = true},
    [METRIC_SUBSCRIBED] = {"subscribed", .is_cost = true},
    [METRIC_MESSAGES] = {"messages", .is_cost = true},
    [METRIC_HANDOVERS] = {"handovers", .is_count = true, .is_cost = true},
    [METRIC_PIECES] = {"pieces", .is_cost = true},
    [METRIC_CALLS] = {"calls", .is_count = true},
    [METRIC_MEAN_LOAD] = {"mean_load", .is_cost = false},
    [METRIC_OVERHEAD] = {"overhead", .is_fraction = true, .is_cost = true},
    [METRIC_OVERHEAD_IMBALANCE] = {"overhead_imbalance", .is_fraction = true, .is_cost = true},
    [METRIC_OVERHEAD_HALO] = {"overhead_halo", .is_fraction = true, .is_cost = true},
    [METRIC_OVERHEAD_SECTOR] = {"overhead_sector", .is_fraction = true, .is_cost = true},
    [METRIC_OVERHEAD_MESSAGE] = {"overhead_message", .is_fraction = true, .is_cost = true},
    [METRIC_OVERHEAD_MIGRATION] = {"overhead_migration", .is_fraction = true, .is_cost = true},
    [METRIC_OVERHEAD_CALL] = {"overhead_call", .is_fraction = true, .is_cost = true},
};
