/* Partitions made from scratch: the first, and later rivals of the plan. */
#pragma once

#include "partitioners/algorithms/lookahead/forecast/flows.h"
#include "partitioners/algorithms/lookahead/sight.h"

enum { OPERATIONS_A_TRIAL = 200, USUAL_TRIALS = 10 }; /* for each item, in nanoseconds */

/* Tries several methods, and gives the partition that scores best, with its parts renamed to keep
 * agents in place. */
crowdcut_status partition_from_scratch(const crowdcut_call *call, const sight *seen,
                                       const flows *traffic, int *owner, int *ranks_used,
                                       crowdcut_error *err);
