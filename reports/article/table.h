/* A table of text and numbers, before it is written in some format. All text is copied. */
#pragma once

#include <glib.h>

#include "metrics/statistics/summary.h"
#include "plots/words.h"

typedef struct table_column {
    char *title;
    int decimals; /* of its numbers, or WORDS_THREE_DIGITS */
    bool numeric; /* it holds a number, and so is set to the right */
    bool detail;  /* a terminal has no room for it */
} table_column;

typedef struct table_cell {
    char *text;
    char *margin; /* follows the text after a ±; NULL for none */
    double value; /* to sort by; NAN for text */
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
void table_add_text(table *self, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* A value of NAN shows as a dash, and a margin of NAN not at all. */
table_cell *table_add_number(table *self, double value, double margin);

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
