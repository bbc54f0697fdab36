/* Reads what stands above a table's rows: titles, comments, column names and units. */
#pragma once

#include "scenarios/traces/table/schema.h"

/* Leaves the input at the first row, and tells the reading its format, unit and clock. */
crowdcut_status header_read(reading *from, bool ranks_only, schema *out, crowdcut_error *err);
