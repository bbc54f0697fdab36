/* Samples a table of footsteps, as Vadere writes them, into frames. */
#pragma once

#include "scenarios/traces/table/schema.h"

crowdcut_status footsteps_read(reading *from, const schema *table, crowdcut_error *err);
