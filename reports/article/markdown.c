#include <string.h>

#include "reports/article/article.h"

static void print_text(GString *out, const char *before, const char *text)
{
    g_string_append(out, before);
    for (const char *c = text; *c; c++) {
        if (strchr("\\`*_[]<>|&~#$@", *c) || (c == text && strchr("+-=", *c) && c[1] == ' '))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *c);
    }
}

static void print_table(GString *out, const table *grid, GHashTable *explained)
{
    static const char *const emphasis[] = {
        [MARK_NONE] = "", [MARK_CLOSE] = "*", [MARK_BEST] = "**"};
    for (guint c = 0; c < grid->columns->len; c++) {
        g_autofree char *heading = table_column_heading(table_column_at(grid, c));
        print_text(out, c ? " | " : "| ", heading);
    }
    g_string_append(out, " |\n|");
    for (guint c = 0; c < grid->columns->len; c++)
        g_string_append(out, table_column_at(grid, c)->numeric ? "--:|" : "---|");
    for (guint row = 0; row < table_rows(grid); row++) {
        g_string_append(out, "\n|");
        for (guint c = 0; c < grid->columns->len; c++) {
            const table_cell *cell = table_cell_at(grid, row, c);
            g_string_append_c(out, ' ');
            print_text(out, emphasis[cell->mark], cell->text);
            g_string_append(out, emphasis[cell->mark]);
            if (cell->margin)
                print_text(out, " ± ", cell->margin);
            g_string_append(out, " |");
        }
    }
    g_autofree char *legend = table_legend(grid, "Bold", "Italics", explained);
    g_auto(GStrv) lines = g_strsplit(legend ? legend : "", "\n", -1);
    for (char **line = lines; *line; line++)
        print_text(out, line == lines ? "\n\n- " : "\n- ", *line);
}

char *article_markdown(const article *self)
{
    g_autoptr(GHashTable) explained = g_hash_table_new(NULL, NULL);
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < self->blocks->len; i++) {
        const block *next = self->blocks->pdata[i];
        const block *after = self->blocks->pdata[MIN(i + 1, self->blocks->len - 1)];
        const bool heads_player = next->kind == BLOCK_HEADING && after->kind == BLOCK_PLAYER;
        if (next->kind == BLOCK_FIGURE || next->kind == BLOCK_PLAYER || heads_player)
            continue;
        if (out->len)
            g_string_append_c(out, '\n');
        if (next->lead) {
            print_text(out, "**", next->lead);
            g_string_append(out, "** ");
        }
        if (next->kind == BLOCK_TABLE)
            print_table(out, next->table, explained);
        else if (next->kind == BLOCK_CODE)
            append_indented(out, "    ", next->text);
        else
            print_text(out,
                       next->kind == BLOCK_HEADING   ? "## "
                       : next->kind == BLOCK_WARNING ? "> "
                                                     : "",
                       next->text);
        g_string_append_c(out, '\n');
    }
    return g_string_free(out, false);
}
