/* Crowds and partitions as text, for an open_world. A crowd has a digit for each sector's agents,
 * or a dot for none, and a space between rows. Agents see the four sectors beside their own. */
#pragma once

#include "tests/support/swarm.h"

crowdcut_assignment picture_assign(crowdcut_partitioner *self, const char *crowd);

/* The sectors' owners, lettered in order of appearance. Lasts until the next call. */
const char *picture_parts(crowdcut_partitioner *self, const char *crowd);
