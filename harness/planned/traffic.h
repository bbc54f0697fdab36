/* What the sectors are worth to a planner, as a graph with a vertex for each. */
#pragma once

#include "harness/planned/graph.h"
#include "harness/planned/pilot.h"

/* Each reads the whole pilot, and the caller owns *out. */

/* An edge weighs the agent steps that cutting it is expected to cost each rank on another day. */
crowdcut_status traffic_price(pilot *from, work_graph *out, crowdcut_error *err);

/* An edge weighs the agents that crossed it. */
crowdcut_status traffic_count(pilot *from, work_graph *out, crowdcut_error *err);

/* Without any traffic: a sector's work in the first phase is its lanes' length or its area, and
 * neighbours weigh 1. */
work_graph traffic_of_bare_network(const crowdcut_sectors *sectors);
