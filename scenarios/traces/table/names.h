/* Finds a table's columns by their names, in a header or in --columns. */
#pragma once

#include "scenarios/traces/table/schema.h"

enum { NAME_SIZE = 48 };

/* "Pos_X [cm]" has the name "posx" and the unit "cm". */
typedef struct heading {
    char name[NAME_SIZE], unit[NAME_SIZE];
} heading;

heading heading_of(span text);

/* Sets the columns of the roles that the cells name, and gives how many roles those are. */
int names_match(const cells *header, schema *table);

/* The column with just this name, in any letter case, or CROWDCUT_NONE. */
int names_find(const cells *header, const char *name);
int names_find_joined(const cells *header, const char *start, const char *end);

/* Applies the ROLE=NAME entries of --columns, which may be NULL, to a header. */
crowdcut_status names_override(const char *columns, const cells *header, schema *table,
                               crowdcut_error *err);

/* Whether --columns lists the columns in order, and so takes the place of a header. */
bool names_are_listed(const char *columns);

/* What the schema lacks to make rows, in words, or NULL. */
const char *names_lacking(const schema *table, bool ranks_only);
