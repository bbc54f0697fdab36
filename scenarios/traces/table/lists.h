/* A line whose cells hold lists, as NetLogo writes them, stands for a row for each item. A cell
 * that is no list holds for all of them. */
#pragma once

#include "scenarios/traces/table/schema.h"

/* Whether the cells of a row need this reader. */
bool lists_are_in(const schema *table, const cells *split);

/* Appends the rows of a line, with or without lists. */
crowdcut_status lists_read(parser *by, span line, int64_t number, GArray *rows,
                           crowdcut_error *err);
