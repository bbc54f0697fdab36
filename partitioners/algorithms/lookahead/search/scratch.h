/* Partitions made from scratch: the first, and later rivals of the plan. */
#pragma once

#include "partitioners/algorithms/lookahead/forecast/flows.h"
#include "partitioners/algorithms/lookahead/sight.h"

/* Tries several methods, and gives the partition that scores best, with its parts renamed to keep
 * agents in place. Later calls try fewer, and `turn` says which. Leaves `seen` as it found it. */
crowdcut_status partition_from_scratch(const crowdcut_call *call, sight *seen, const flows *traffic,
                                       int *owner, crowdcut_error *err);
