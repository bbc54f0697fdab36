/* The order of the columns in a table that does not name them. */
#pragma once

#include "scenarios/traces/table/schema.h"

/* Gives the columns as for --columns, if the format or the data settle them. `shape` has the
 * separator and the width. Takes no input. */
crowdcut_status order_find(reading *from, const schema *shape, const char **columns,
                           crowdcut_error *err);
