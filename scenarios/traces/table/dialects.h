/* What is particular to the tables of programs that are known by their column names. */
#pragma once

#include "scenarios/traces/table/names.h"

/* Tells the reading its format, and what that implies. `of` has each role's heading. */
crowdcut_status dialects_apply(reading *from, const cells *names, const heading of[ROLE_COUNT],
                               bool in_comment, schema *table, crowdcut_error *err);
