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

void table_describe(table_column *column, const char *unit, const char *help)
{
    column->unit = unit;
    column->help = help;
}

char *table_column_heading(const table_column *column)
{
    return column->unit ? g_strdup_printf("%s (%s)", column->title, column->unit)
                        : g_strdup(column->title);
}

static void explain(GString *legend, const char *term, const char *help, GHashTable *explained)
{
    if (help && g_hash_table_add(explained, (char *)g_intern_string(help)))
        g_string_append_printf(legend, "%s%s: %s.", legend->len ? "\n" : "",
                               term + strspn(term, "=+ "), help);
}

char *table_legend(const table *self, const char *best, const char *close, GHashTable *explained)
{
    g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
    explained = explained ? explained : own;
    GString *legend = g_string_new(NULL);
    for (guint c = 0; c < self->columns->len; c++) {
        g_autofree char *heading = table_column_heading(table_column_at(self, c));
        explain(legend, heading, table_column_at(self, c)->help, explained);
    }
    bool marked[MARK_BEST + 1] = {0}, margins = false;
    for (guint i = 0; i < self->cells->len; i++) {
        marked[g_array_index(self->cells, table_cell, i).mark] = true;
        margins = margins || g_array_index(self->cells, table_cell, i).margin;
    }
    explain(legend, best, marked[MARK_BEST] ? "the best at its level" : NULL, explained);
    explain(legend, close, marked[MARK_CLOSE] ? "not significantly worse" : NULL, explained);
    explain(legend, "±", margins ? "the 95% confidence interval" : NULL, explained);
    return g_string_free(legend, legend->len == 0);
}

table_cell *table_add_text(table *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const table_cell cell = {.text = words_clean(text), .value = NAN};
    g_array_append_val(self->cells, cell);
    return &g_array_index(self->cells, table_cell, self->cells->len - 1);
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
