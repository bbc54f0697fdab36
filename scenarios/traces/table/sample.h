/* What a table's first rows show where its header does not. None of these takes any input. */
#pragma once

#include "scenarios/traces/table/schema.h"

/* Takes lines until one splits into a row's cells. */
bool sample_take_cells(span *lines, const schema *table, cells *out);

/* The first rows with a position. Faulty lines are reported when all rows are read. */
GArray *sample_rows(const input *rows, const schema *table, guint most);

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

bool sample_has_lists(const input *rows, const schema *table);

/* Whether each row starts with a name of its own that has no heading, as from R's write.table. */
bool sample_has_row_names(const input *rows, const schema *table);

/* Drops a z column that holds no numbers, and tells the reading whether there is a z. */
void sample_find_z(reading *from, schema *table);

typedef struct tracks {
    double step;   /* the median length; NAN if there are too few, or x never changes */
    double swerve; /* the median change from one step to the next; NAN if there are too few */
    bool ids_skip; /* hardly any two of several ids are successive, as with video frames */
} tracks;

tracks sample_tracks(const input *rows, const schema *table, guint most);

/* Whether an agent's steps are about as long as the way to any other agent. */
bool sample_is_shuffled(const input *rows, const schema *table);
