/* Samples a table of footsteps, as Vadere writes them, into frames. */
#pragma once

#include "scenarios/traces/table/layout.h"

crowdcut_status footsteps_read(reading *from, const layout *table, crowdcut_error *err);
