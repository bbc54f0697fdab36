#include "reports/article/article.h"

enum { LINE_LENGTH = 100 };

#define BOLD "\033[1m"
#define FAINT "\033[2m"
#define GREEN "\033[1;32m"
#define PLAIN "\033[0m"

typedef struct screen {
    GString *text;
    bool colour;
    GHashTable *explained; /* see table_legend */
} screen;

/* A column's numbers line up, and so do their margins. */
typedef struct column_width {
    int text, margin;
} column_width;

static int width_of(const char *text)
{
    int width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        const gunichar letter = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(letter) ? 0 : 1 + g_unichar_iswide(letter);
    }
    return width;
}

static void print_styled(screen *out, const char *style, const char *text)
{
    const bool styled = out->colour && style;
    g_string_append_printf(out->text, "%s%s%s", styled ? style : "", text, styled ? PLAIN : "");
}

static void print_spaces(screen *out, int count)
{
    g_string_append_printf(out->text, "%*s", MAX(count, 0), "");
}

static void end_line(screen *out)
{
    while (out->text->len && out->text->str[out->text->len - 1] == ' ')
        g_string_truncate(out->text, out->text->len - 1);
    g_string_append_c(out->text, '\n');
}

static void print_paragraph(screen *out, const char *style, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    g_autoptr(GString) wrapped = g_string_new(NULL);
    int used = 0;
    for (char **word = words; *word; word++) {
        if (word != words) {
            const bool fits = ++used + width_of(*word) <= LINE_LENGTH;
            g_string_append_c(wrapped, fits ? ' ' : '\n');
            used = fits ? used : 0;
        }
        g_string_append(wrapped, *word);
        used += width_of(*word);
    }
    print_styled(out, style, wrapped->str);
    end_line(out);
}

static void print_code(screen *out, const char *text)
{
    append_indented(out->text, "  ", text);
    end_line(out);
}

static column_width measure(const table *grid, guint column)
{
    column_width width = {0};
    for (guint row = 0; row < table_rows(grid); row++) {
        const table_cell *cell = table_cell_at(grid, row, column);
        width.text = MAX(width.text, width_of(cell->text));
        width.margin = MAX(width.margin, cell->margin ? 2 + width_of(cell->margin) : 0);
    }
    const table_column *head = table_column_at(grid, column);
    const int heading = MAX(width_of(head->title), head->unit ? width_of(head->unit) : 0);
    width.text = MAX(width.text, heading - width.margin);
    return width;
}

static void print_cell(screen *out, const table_cell *cell, bool numeric, column_width width)
{
    static const char marks[] = {[MARK_NONE] = ' ', [MARK_CLOSE] = '~', [MARK_BEST] = '*'};
    const int padding = width.text - width_of(cell->text);
    g_autofree char *margin = cell->margin ? g_strconcat(" ±", cell->margin, NULL) : g_strdup("");
    print_spaces(out, numeric ? padding : 0);
    print_styled(out, cell->mark == MARK_BEST ? GREEN : NULL, cell->text);
    print_styled(out, cell->margin ? FAINT : NULL, margin);
    g_string_append_c(out->text, marks[cell->mark]);
    print_spaces(out, (numeric ? 0 : padding) + width.margin - width_of(margin) + 1);
}

static void print_head(screen *out, const table *grid, const column_width *widths, bool units)
{
    for (guint c = 0; c < grid->columns->len; c++) {
        const table_column *column = table_column_at(grid, c);
        const char *text = !units ? column->title : column->unit ? column->unit : "";
        if (!column->detail)
            print_cell(out, &(table_cell){.text = (char *)text}, column->numeric,
                       (column_width){.text = widths[c].text + widths[c].margin});
    }
    end_line(out);
}

static void print_table(screen *out, const table *grid)
{
    g_autofree column_width *widths = g_new(column_width, grid->columns->len);
    bool has_units = false;
    for (guint c = 0; c < grid->columns->len; c++) {
        widths[c] = measure(grid, c);
        has_units = has_units || table_column_at(grid, c)->unit;
    }
    print_head(out, grid, widths, false);
    if (has_units)
        print_head(out, grid, widths, true);
    for (guint row = 0; row < table_rows(grid); row++) {
        for (guint c = 0; c < grid->columns->len; c++)
            if (!table_column_at(grid, c)->detail)
                print_cell(out, table_cell_at(grid, row, c), table_column_at(grid, c)->numeric,
                           widths[c]);
        end_line(out);
    }
    g_autofree char *legend = table_legend(grid, "*", "~", out->explained);
    if (!legend)
        return;
    g_autoptr(GString) indented = g_string_new(NULL);
    append_indented(indented, "  ", legend);
    print_styled(out, FAINT, indented->str);
    end_line(out);
}

static bool stands_out(const block *one)
{
    return one->kind == BLOCK_ANSWER || one->kind == BLOCK_WARNING;
}

char *article_terminal(const article *self, bool colour)
{
    g_autoptr(GHashTable) explained = g_hash_table_new(NULL, NULL);
    screen out = {g_string_new(NULL), colour, explained};
    for (guint i = 0; i < self->blocks->len; i++) {
        const block *next = self->blocks->pdata[i];
        const bool ends_answer =
            i > 0 && next->kind == BLOCK_TEXT && stands_out(self->blocks->pdata[i - 1]);
        if (out.text->len && (next->kind == BLOCK_HEADING || stands_out(next) || ends_answer))
            end_line(&out);
        if (next->lead)
            print_paragraph(&out, BOLD, next->lead);
        if (next->kind == BLOCK_TABLE)
            print_table(&out, next->table);
        else if (next->kind == BLOCK_CODE)
            print_code(&out, next->text);
        else if (next->kind == BLOCK_HEADING || next->kind == BLOCK_WARNING)
            print_paragraph(&out, BOLD, next->text);
        else if (next->kind != BLOCK_FIGURE && next->kind != BLOCK_PLAYER)
            print_paragraph(&out, next->kind == BLOCK_NOTE ? FAINT : NULL, next->text);
    }
    return g_string_free(out.text, false);
}
