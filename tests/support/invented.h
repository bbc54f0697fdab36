/* Results made up run by run, for tests of what is computed and written from them. */
#pragma once

#include "metrics/results.h"

/* One study for the test's process, at the walksim prices. It grows with each call below. */
results *invented_results(void);

/* Adds a run on 4 ranks whose overhead has these two parts, and three steps. Its checksum is its
 * seed. The strings must last; the result lasts for good. */
run_result *invent_run(const char *source_name, const char *partitioner, uint64_t seed,
                       double imbalance, double migration);
