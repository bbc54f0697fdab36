/* Finds a table's header and first row among the titles and comments at its top. */
#pragma once

#include "scenarios/traces/table/schema.h"

/* A line that may name the columns. */
typedef struct header {
    span text;
    int64_t line; /* 0 if there is none */
    bool is_comment;
    int matches;
    schema schema;
} header;

/* What stands above the rows. */
typedef struct preamble {
    header best;
    span first_row;   /* the first line that is mostly numbers */
    int64_t row_line; /* its number, or 0 */
    span above;       /* the last line before it that is neither blank nor a comment */
} preamble;

/* `columns` is the option of that name, or NULL. The result borrows from `head`. */
preamble preamble_scan(span head, const char *columns, bool ranks_only);

/* As cells_split, but between blanks a unit in brackets stays with the name before it. */
bool preamble_split_names(cells *names, span text, char separator);

/* How many numbers a line holds at most, and the separator that gives them. */
int preamble_count_numbers(span line, char *separator);
