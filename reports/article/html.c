#include <math.h>
#include <string.h>

#include "partitioners/core/status.h"
#include "reports/article/article.h"
#include "scenarios/io/file.h"

extern const char page_template[], page_style[], page_sorting[], page_player[],
    page_player_script[];

/* Figures that would make the page larger are linked to instead of being part of it. */
enum { PAGE_BUDGET_BYTES = 7500000 };

typedef struct figure_budget {
    const char *folder;
    gssize room; /* bytes left for figures */
} figure_budget;

void append_markup(GString *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(out, markup);
}

static void print_cell(GString *out, const table_cell *cell, bool numeric)
{
    static const char *const classes[] = {
        [MARK_NONE] = "", [MARK_CLOSE] = " close", [MARK_BEST] = " lowest"};
    if (!numeric) {
        /* A long partitioner may wrap between its keys. */
        g_auto(GStrv) pieces = g_strsplit(cell->text, ":", -1);
        g_string_append(out, "<td>");
        for (char **piece = pieces; *piece; piece++)
            append_markup(out, piece[1] ? "%s:<wbr>" : "%s", *piece);
        return;
    }
    append_markup(out, "<td class=\"number%s\" data-value=\"%.8g\">%s", classes[cell->mark],
                  cell->value, cell->text);
    if (cell->margin)
        append_markup(out, "<small> ± %s</small>", cell->margin);
}

static void print_table(GString *out, const table *grid)
{
    append_markup(out, "<div class=\"table\" role=\"region\" tabindex=\"0\" aria-label=\"%s\">",
                  grid->title);
    g_string_append(out, "<table><thead><tr>");
    for (guint c = 0; c < grid->columns->len; c++) {
        const table_column *column = table_column_at(grid, c);
        append_markup(out, "<th scope=\"col\" class=\"%s\"><button>%s</button>",
                      column->numeric ? "number" : "", column->title);
    }
    g_string_append(out, "<tbody>");
    for (guint row = 0; row < table_rows(grid); row++) {
        g_string_append(out, "\n<tr>");
        for (guint c = 0; c < grid->columns->len; c++)
            print_cell(out, table_cell_at(grid, row, c), table_column_at(grid, c)->numeric);
    }
    g_string_append(out, "</table></div>\n");
}

/* As an image, an SVG can neither run a script nor clash with the page's ids. */
static crowdcut_status print_figure(GString *out, const block *shown, figure_budget *plots,
                                    crowdcut_error *err)
{
    const figure *plot = shown->figure;
    g_autofree char *file = g_strconcat(plot->name, plot->animated ? ".gif" : ".svg", NULL);
    g_autofree char *encoded = NULL;
    if (!plot->animated && plots->room > 0) {
        g_autofree char *path = g_build_filename(plots->folder, file, NULL);
        g_autoptr(GBytes) svg = NULL;
        TRY(file_read(path, &svg, err));
        encoded = g_base64_encode(g_bytes_get_data(svg, NULL), g_bytes_get_size(svg));
        plots->room -= (gssize)strlen(encoded);
    }
    if (!encoded || plots->room < 0) {
        append_markup(out, "<p class=\"note\">%s <a href=\"plots/%s\">plots/%s</a></p>\n",
                      shown->text, file, file);
        return CROWDCUT_OK;
    }
    append_markup(out, "<figure class=\"%s\"><img width=\"%d\" height=\"%d\" alt=\"%s\"",
                  plot->wide ? "wide" : "", plot->width, plot->height, shown->text);
    g_string_append_printf(out, " src=\"data:image/svg+xml;base64,%s\">", encoded);
    append_markup(out, "<figcaption>%s <code>plots/%s</code></figcaption></figure>\n", shown->text,
                  file);
    return CROWDCUT_OK;
}

static void print_player(GString *out, const char *json)
{
    /* In JSON a < stands only in strings, where it could end the script. */
    g_autoptr(GString) data = g_string_new(json);
    g_string_replace(data, "<", "\\u003c", 0);
    g_string_append_printf(out,
                           "%s<script id=\"films\" type=\"application/json\">%s</script>\n"
                           "<script type=\"module\">%s</script>\n",
                           page_player, data->str, page_player_script);
}

static crowdcut_status print_block(GString *out, const block *next, guint number,
                                   figure_budget *plots, crowdcut_error *err)
{
    static const char *const classes[] = {
        [BLOCK_ANSWER] = "answer", [BLOCK_TEXT] = "", [BLOCK_NOTE] = "note"};
    switch (next->kind) {
    case BLOCK_FIGURE:
        return print_figure(out, next, plots, err);
    case BLOCK_TABLE:
        print_table(out, next->table);
        break;
    case BLOCK_PLAYER:
        print_player(out, next->text);
        break;
    case BLOCK_HEADING:
        append_markup(out, "<h2 id=\"part-%u\">%s</h2>\n", number, next->text);
        break;
    case BLOCK_CODE:
        append_markup(out, "<pre>%s</pre>\n", next->text);
        break;
    default:
        append_markup(out, "<p class=\"%s\">%s</p>\n", classes[next->kind], next->text);
    }
    return CROWDCUT_OK;
}

static void print_contents(GString *out, const article *self)
{
    g_string_append(out, "<nav aria-label=\"Contents\">");
    for (guint i = 0; i < self->blocks->len; i++) {
        const block *next = self->blocks->pdata[i];
        if (next->kind == BLOCK_HEADING)
            append_markup(out, "<a href=\"#part-%u\">%s</a>\n", i, next->text);
    }
    g_string_append(out, "</nav>\n");
}

static crowdcut_status print_body(GString *body, const article *self, figure_budget plots,
                                  crowdcut_error *err)
{
    g_string_truncate(body, 0);
    bool listed = false;
    for (guint i = 0; i < self->blocks->len; i++) {
        const block *next = self->blocks->pdata[i];
        if (next->kind == BLOCK_HEADING && i > 0 && !listed) {
            print_contents(body, self);
            listed = true;
        }
        TRY(print_block(body, next, i, &plots, err));
    }
    return CROWDCUT_OK;
}

crowdcut_status article_html(const article *self, const char *title, const char *plots_folder,
                             GString *page, crowdcut_error *err)
{
    /* The figures get the room that all else leaves, wherever that stands on the page. */
    g_autoptr(GString) body = g_string_new(NULL);
    TRY(print_body(body, self, (figure_budget){plots_folder, 0}, err));
    TRY(print_body(body, self, (figure_budget){plots_folder, PAGE_BUDGET_BYTES - (gssize)body->len},
                   err));
    g_autofree char *clean_title = words_clean(title);
    g_autofree char *safe_title = g_markup_escape_text(clean_title, -1);
    const char *const slots[][2] = {{"title", safe_title},
                                    {"style", page_style},
                                    {"body", body->str},
                                    {"sorting", page_sorting}};

    /* One pass, so that nothing filled in is taken for a slot. Slots stand between two @@. */
    g_auto(GStrv) pieces = g_strsplit(page_template, "@@", -1);
    for (size_t p = 0; pieces[p]; p++) {
        const char *text = pieces[p];
        for (size_t s = 0; p % 2 && s < G_N_ELEMENTS(slots); s++)
            text = strcmp(pieces[p], slots[s][0]) == 0 ? slots[s][1] : text;
        g_string_append(page, text);
    }
    return CROWDCUT_OK;
}
