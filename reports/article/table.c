#include "reports/article/table.h"

#include <math.h>

table *table_create(const char *title)
{
    table *self = g_new(table, 1);
    *self = (table){words_clean(title), g_array_new(false, false, sizeof(table_column)),
                    g_array_new(false, false, sizeof(table_cell))};
    return self;
}

void table_destroy(table *self)
{
    for (guint i = 0; i < self->columns->len; i++)
        g_free(table_column_at(self, i)->title);
    for (guint i = 0; i < self->cells->len; i++) {
        g_free(g_array_index(self->cells, table_cell, i).text);
        g_free(g_array_index(self->cells, table_cell, i).margin);
    }
    g_array_unref(self->columns);
    g_array_unref(self->cells);
    g_free(self->title);
    g_free(self);
}

table_column *table_add_column(table *self, const char *title, int decimals)
{
    const table_column column = {.title = words_clean(title), .decimals = decimals};
    g_array_append_val(self->columns, column);
    return table_column_at(self, self->columns->len - 1);
}

void table_add_text(table *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const table_cell cell = {.text = words_clean(text), .value = NAN};
    g_array_append_val(self->cells, cell);
}

table_cell *table_add_number(table *self, double value, double margin)
{
    table_column *column = table_column_at(self, self->cells->len % self->columns->len);
    column->numeric = true;
    const table_cell cell = {.text = words_number(value, column->decimals),
                             .margin =
                                 isnan(margin) ? NULL : words_number(margin, column->decimals),
                             .value = value};
    g_array_append_val(self->cells, cell);
    return &g_array_index(self->cells, table_cell, self->cells->len - 1);
}
