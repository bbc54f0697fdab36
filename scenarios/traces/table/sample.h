/* What a table's first rows show where its header does not. None of these takes any input. */
#pragma once

#include "scenarios/traces/table/schema.h"

/* The first line with a number in it. */
span sample_first_row(const input *rows);

/* Whether the cells are 0, 1, 2 and so on, perhaps after an empty one. */
bool sample_counts_columns(span line, char separator);

/* Whether the first lines all have two decimal points or more, as x and y do from pandas. */
bool sample_has_decimals(span lines);

/* Sets the schema's decimal point. */
void sample_find_point(const input *rows, schema *table);

/* Sets the schema's last_decimals, by which a file that is cut within its last number shows. */
void sample_find_decimals(const input *rows, schema *table);

/* Takes the one column that holds pairs, such as (1, 2), for the position. */
void sample_find_position(reading *from, schema *table);

/* Leaves one column to tell frames apart, where there is both a time and a frame or step. */
void sample_choose_stamp(reading *from, schema *table);

/* Gives the columns of a table without names, as for --columns, if its format or data settle them.
 * `shape` has the separator and the width. */
crowdcut_status sample_find_order(reading *from, const schema *shape, const char **columns,
                                  crowdcut_error *err);
