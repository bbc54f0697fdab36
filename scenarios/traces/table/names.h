/* Finds a table's columns by their names, in a header or in --columns. */
#pragma once

#include "scenarios/traces/table/schema.h"

/* "Pos_X [cm]" has the name "posx" and the unit "cm". */
typedef struct heading {
    char name[NAME_SIZE], unit[NAME_SIZE];
} heading;

heading heading_of(span text);

/* Sets the schema's width. NetLogo's "[(list who xcor ycor)] of turtles" names the fields of a
 * column's tuples, which are appended to the cells. */
void names_expand(cells *header, schema *table);

/* Sets the columns of the roles that the cells name, and gives how many roles those are. */
int names_match(const cells *header, schema *table);

/* The column with just this name, in any letter case, or CROWDCUT_NONE. */
int names_find(const cells *header, const char *name);
int names_find_joined(const cells *header, const char *start, const char *end);

/* Failing that, with this name but for spaces, underscores and a unit. */
int names_find_loosely(const cells *header, const char *name);

/* The first column whose heading is in a list such as "|a|b|", or CROWDCUT_NONE. */
int names_find_among(const cells *header, const char *list);

/* An option's value as a shell takes it. The caller releases it with g_free. */
char *names_quote(const char *value);

/* Applies the ROLE=NAME entries of --columns, which may be NULL, to a header. */
crowdcut_status names_override(const char *columns, const cells *header, schema *table,
                               crowdcut_error *err);

/* Whether --columns lists the columns in order, and so takes the place of a header. */
bool names_are_listed(const char *columns);

/* The role that the schema lacks to make rows, or NULL. */
const char *names_lacking(const schema *table, bool ranks_only);
