#include <string.h>

#include "reports/article/article.h"

static void print_text(GString *out, const char *before, const char *text)
{
    static const char *const spelled[][2] = {{"\\", "\\textbackslash{}"},
                                             {"~", "\\textasciitilde{}"},
                                             {"^", "\\textasciicircum{}"},
                                             {"<", "\\textless{}"},
                                             {">", "\\textgreater{}"},
                                             {"|", "\\textbar{}"},
                                             {"`", "\\textasciigrave{}"},
                                             {"\"", "\\texttt{\\char34}"},
                                             {"[", "{[}"},
                                             {"*", "{*}"},
                                             {"--", "-{}-"},
                                             {"±", "$\\pm$"},
                                             {"∞", "$\\infty$"}};
    g_string_append(out, before);
    while (*text) {
        size_t i = 0;
        while (i < G_N_ELEMENTS(spelled) && !g_str_has_prefix(text, spelled[i][0]))
            i++;
        if (i < G_N_ELEMENTS(spelled)) {
            g_string_append(out, spelled[i][1]);
            text += strlen(spelled[i][0]);
        } else {
            g_string_append_printf(out, "%s%c", strchr("#$%&_{}", *text) ? "\\" : "", *text);
            text++;
        }
    }
}

static void print_row(GString *out, const table *grid, guint row)
{
    static const char *const emphasis[] = {
        [MARK_NONE] = "", [MARK_CLOSE] = "\\textit{", [MARK_BEST] = "\\textbf{"};
    for (guint c = 0; c < grid->columns->len; c++) {
        const table_cell *cell = table_cell_at(grid, row, c);
        g_string_append(out, c ? " & " : "");
        print_text(out, emphasis[cell->mark], cell->text);
        g_string_append(out, cell->mark == MARK_NONE ? "" : "}");
        if (cell->margin)
            print_text(out, " $\\pm$ ", cell->margin);
    }
    g_string_append(out, " \\\\\n");
}

static void print_table(GString *out, const table *grid)
{
    print_text(out, "\n\\begin{table}[!ht]\n\\caption{", grid->title);
    g_string_append(out, "}\n\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}"
                         "{\\begin{tabular}{");
    for (guint c = 0; c < grid->columns->len; c++)
        g_string_append_c(out, table_column_at(grid, c)->numeric ? 'r' : 'l');
    bool has_units = false;
    for (guint c = 0; c < grid->columns->len; c++) {
        print_text(out, c ? " & " : "}\n\\toprule\n", table_column_at(grid, c)->title);
        has_units = has_units || table_column_at(grid, c)->unit;
    }
    for (guint c = 0; has_units && c < grid->columns->len; c++) {
        const char *unit = table_column_at(grid, c)->unit;
        print_text(out, c ? " & " : " \\\\\n", unit ? unit : "");
    }
    g_string_append(out, " \\\\\n\\midrule\n");
    for (guint row = 0; row < table_rows(grid); row++)
        print_row(out, grid, row);
    g_autofree char *legend = table_legend(grid, "Bold", "Italics", NULL);
    print_text(out, "\\bottomrule\n\\end{tabular}}\n\\par\\smallskip{\\footnotesize ",
               legend ? legend : "");
    g_string_append(out, "\\par}\n\\end{table}\n");
}

char *article_latex(const article *self)
{
    GString *out = g_string_new("% Needs \\usepackage{booktabs,graphicx}.\n");
    for (guint i = 0; i < self->blocks->len; i++) {
        const block *next = self->blocks->pdata[i];
        if (next->kind == BLOCK_TABLE)
            print_table(out, next->table);
        if (next->kind == BLOCK_NOTE) {
            print_text(out, "\n\\noindent{\\footnotesize ", next->text);
            g_string_append(out, "\\par}\n");
        }
        if (next->kind != BLOCK_ANSWER && next->kind != BLOCK_WARNING && next->kind != BLOCK_TEXT)
            continue;
        print_text(out, "\n\\noindent\\textbf{", next->lead ? next->lead : "");
        print_text(out, next->lead ? "} " : "}", next->text);
        g_string_append_c(out, '\n');
    }
    return g_string_free(out, false);
}
