/* Splits a line into cells. */
#pragma once

#include "scenarios/traces/text/span.h"

enum { CELLS_MAX = 1024 };

/* Starts as {0}. The cells are trimmed, and last as long as the line, until the next split. */
typedef struct cells {
    int count;  /* those past CELLS_MAX are only counted */
    int filled; /* the count without the empty cells at the end */
    span at[CELLS_MAX];
    char separator;
    GString *unquoted;
} cells;

/* The separator ' ' stands for any run of blanks. Brackets round the whole line are dropped. Gives
 * false if a quote is not closed. */
bool cells_split(cells *self, span line, char separator);

/* Joins the cells between which a bracket is open, as in {1,2,0}. */
void cells_join_brackets(cells *self);

/* How many cells are numbers, with either decimal point. */
int cells_count_numbers(const cells *self);

void cells_clear(cells *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cells, cells_clear)
