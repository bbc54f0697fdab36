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

static void print_table(GString *out, const table *grid)
{
    static const char *const emphasis[] = {
        [MARK_NONE] = "", [MARK_CLOSE] = "*", [MARK_BEST] = "**"};
    for (guint c = 0; c < grid->columns->len; c++)
        print_text(out, c ? " | " : "| ", table_column_at(grid, c)->title);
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
}

char *article_markdown(const article *self)
{
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < self->blocks->len; i++) {
        const block *next = self->blocks->pdata[i];
        const block *after = self->blocks->pdata[MIN(i + 1, self->blocks->len - 1)];
        const bool heads_player = next->kind == BLOCK_HEADING && after->kind == BLOCK_PLAYER;
        if (next->kind == BLOCK_FIGURE || next->kind == BLOCK_PLAYER || heads_player)
            continue;
        if (out->len)
            g_string_append_c(out, '\n');
        if (next->kind == BLOCK_TABLE)
            print_table(out, next->table);
        else if (next->kind == BLOCK_CODE)
            append_indented(out, "    ", next->text);
        else
            print_text(out, next->kind == BLOCK_HEADING ? "## " : "", next->text);
        g_string_append_c(out, '\n');
    }
    return g_string_free(out, false);
}
