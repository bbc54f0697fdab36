/* A table of text and numbers, before it is written in some format. All text is copied. */
#pragma once

#include <glib.h>

#include "metrics/statistics/summary.h"
#include "plots/words.h"

typedef struct table_column {
    char *title;
    const char *unit, *help; /* either may be NULL */
    int decimals;            /* of its numbers, or WORDS_THREE_DIGITS */
    bool numeric;            /* it holds a number, and so is set to the right */
    bool detail;             /* a terminal has no room for it */
} table_column;

typedef struct table_cell {
    char *text;
    char *margin; /* follows the text after a ±; NULL for none */
    double value; /* to sort by; NAN for text that sorts as such */
    mark mark;
} table_cell;

typedef struct table {
    char *title;
    GArray *columns, *cells;
} table;

/* For article_table; others get their tables from that. */
table *table_create(const char *title);
void table_destroy(table *self);

/* Add all columns first, and then the cells row by row. The result lasts until the next call. */
table_column *table_add_column(table *self, const char *title, int decimals);
/* The texts must outlive the table. `help` says what the column holds, without a full stop. */
void table_describe(table_column *column, const char *unit, const char *help);
table_cell *table_add_text(table *self, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* A value of NAN shows as a dash, and a margin of NAN not at all. */
table_cell *table_add_number(table *self, double value, double margin);

/* "overhead (%)". The caller releases these two with g_free. */
char *table_column_heading(const table_column *column);

/* Explains the columns, and the marks in the words of the format, as lines "term: text". With
 * `explained`, a set of pointers, it leaves out what that has and adds the rest to it. NULL if
 * nothing is left. */
char *table_legend(const table *self, const char *best, const char *close, GHashTable *explained);

static inline guint table_rows(const table *self)
{
    return self->cells->len / self->columns->len;
}

static inline table_column *table_column_at(const table *self, guint column)
{
    return &g_array_index(self->columns, table_column, column);
}

static inline const table_cell *table_cell_at(const table *self, guint row, guint column)
{
    return &g_array_index(self->cells, table_cell, row * self->columns->len + column);
}
