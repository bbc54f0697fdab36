/* Finds what tells agents apart where the id column alone does not. */
#pragma once

#include "scenarios/traces/table/schema.h"

/* Adds columns to the schema's id, or leaves advice for the duplicates that will be found. */
void identity_settle(reading *from, const cells *names, schema *table);
