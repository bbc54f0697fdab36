#include <math.h>
#include <string.h>

#include "partitioners/core/status.h"
#include "reports/article/article.h"
#include "scenarios/io/file.h"

extern const char page_template[], page_style[], page_sorting[], page_player[],
    page_player_script[];

/* Figures that would make the page larger are only named. */
enum { PAGE_BUDGET_BYTES = 7500000 };

typedef struct writer {
    GString *out;
    const char *plots_folder;
    gssize room;           /* bytes left for figures */
    GHashTable *explained; /* see table_legend */
} writer;

void append_markup(GString *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(out, markup);
}

/* The column that names a row stays in sight while the table scrolls. */
static const char *column_class(const table *grid, guint column)
{
    guint naming = 0;
    for (guint c = 0; c < grid->columns->len; c++)
        naming = strcmp(table_column_at(grid, c)->title, "partitioner") == 0 ? c : naming;
    if (table_column_at(grid, column)->numeric)
        return column == naming ? "number name" : "number";
    return column == naming ? "name" : "";
}

static void print_cell(GString *out, const table_cell *cell, const char *column, bool numeric)
{
    static const char *const marks[] = {
        [MARK_NONE] = "", [MARK_CLOSE] = " close", [MARK_BEST] = " best"};
    append_markup(out, "<td class=\"%s%s\"", column, marks[cell->mark]);
    append_markup(out, numeric || !isnan(cell->value) ? " data-value=\"%.8g\">" : ">", cell->value);
    /* A long partitioner may wrap between its keys. */
    g_auto(GStrv) pieces = g_strsplit(cell->text, ":", -1);
    for (char **piece = pieces; *piece; piece++)
        append_markup(out, piece[1] ? "%s:<wbr>" : "%s", *piece);
    if (cell->margin)
        append_markup(out, "<small> ± %s</small>", cell->margin);
}

static size_t longest_word(const char *text, size_t longest)
{
    for (; *text; text += strspn(text, " :")) {
        const size_t length = strcspn(text, " :");
        longest = MAX(longest, length);
        text += length;
    }
    return longest;
}

/* With all text wrapped. On paper, the size of the type follows from it. */
static size_t letters_across(const table *grid)
{
    size_t letters = 0;
    for (guint c = 0; c < grid->columns->len; c++) {
        size_t longest = longest_word(table_column_at(grid, c)->title, 0);
        for (guint row = 0; row < table_rows(grid); row++)
            longest = longest_word(table_cell_at(grid, row, c)->text, longest);
        letters += longest + 2;
    }
    return letters;
}

/* Folded away where earlier tables have explained it all. */
static void print_legend(writer *self, const table *grid)
{
    g_autofree char *legend = table_legend(grid, "Bold", "Italics", NULL);
    g_autofree char *news = table_legend(grid, "", "", self->explained);
    if (!legend)
        return;
    append_markup(self->out,
                  "<details class=\"note\"%s><summary>What the columns hold</summary><div>",
                  news ? " open" : "");
    g_auto(GStrv) lines = g_strsplit(legend, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) halves = g_strsplit(*line, ": ", 2);
        append_markup(self->out, "<div><b>%s:</b> %s</div>", halves[0], halves[1]);
    }
    g_string_append(self->out, "</div></details>\n");
}

static void print_table(writer *self, const table *grid)
{
    GString *out = self->out;
    append_markup(out,
                  "<div class=\"table\" role=\"region\" tabindex=\"0\" aria-label=\"%s\">"
                  "<table style=\"--letters:%zu\"><thead><tr>",
                  grid->title, letters_across(grid));
    for (guint c = 0; c < grid->columns->len; c++) {
        const table_column *column = table_column_at(grid, c);
        append_markup(
            out, "<th scope=\"col\" class=\"%s\" title=\"%s\"><button>%s</button><small>%s</small>",
            column_class(grid, c), column->help ? column->help : "", column->title,
            column->unit ? column->unit : "");
    }
    g_string_append(out, "<tbody>");
    for (guint row = 0; row < table_rows(grid); row++) {
        g_string_append(out, "\n<tr>");
        for (guint c = 0; c < grid->columns->len; c++)
            print_cell(out, table_cell_at(grid, row, c), column_class(grid, c),
                       table_column_at(grid, c)->numeric);
    }
    g_string_append(out, "</table></div>\n");
    print_legend(self, grid);
}

/* As an image, an SVG can neither run a script nor clash with the page's ids. */
static crowdcut_status print_figure(writer *self, const block *shown, crowdcut_error *err)
{
    GString *out = self->out;
    const figure *plot = shown->figure;
    g_autofree char *file = g_strconcat(plot->name, plot->animated ? ".gif" : ".svg", NULL);
    g_autofree char *encoded = NULL;
    if (!plot->animated && self->room > 0) {
        g_autofree char *path = g_build_filename(self->plots_folder, file, NULL);
        g_autoptr(GBytes) svg = NULL;
        TRY(file_read(path, &svg, err));
        encoded = g_base64_encode(g_bytes_get_data(svg, NULL), g_bytes_get_size(svg));
        self->room -= (gssize)strlen(encoded);
    }
    if (!encoded || self->room < 0) {
        /* No link, which would be dead where the page is sent alone. */
        append_markup(out,
                      "<p class=\"note\">%s In the results folder: <code>plots/%s</code></p>\n",
                      shown->text, file);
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

static crowdcut_status print_block(writer *self, const block *next, guint number,
                                   crowdcut_error *err)
{
    GString *out = self->out;
    static const char *const classes[] = {[BLOCK_ANSWER] = "answer",
                                          [BLOCK_WARNING] = "warning",
                                          [BLOCK_TEXT] = "",
                                          [BLOCK_NOTE] = "note"};
    switch (next->kind) {
    case BLOCK_FIGURE:
        return print_figure(self, next, err);
    case BLOCK_TABLE:
        print_table(self, next->table);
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
        append_markup(out, next->lead ? "<p class=\"%s\"><strong>%s</strong> " : "<p class=\"%s\">",
                      classes[next->kind], next->lead);
        append_markup(out, "%s</p>\n", next->text);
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

static bool is_paragraph(const block *one)
{
    return one->kind == BLOCK_ANSWER || one->kind == BLOCK_WARNING || one->kind == BLOCK_TEXT ||
           one->kind == BLOCK_NOTE;
}

static crowdcut_status print_body(GString *body, const article *self, const char *plots_folder,
                                  gssize room, crowdcut_error *err)
{
    g_autoptr(GHashTable) explained = g_hash_table_new(NULL, NULL);
    writer to = {g_string_truncate(body, 0), plots_folder, room, explained};
    /* The opening paragraphs are one box, so that a figure can stand beside them. */
    guint i = 0;
    g_string_append(body, "<header>");
    for (; i < self->blocks->len && is_paragraph(self->blocks->pdata[i]); i++)
        TRY(print_block(&to, self->blocks->pdata[i], i, err));
    g_string_append(body, "</header>\n");
    for (bool listed = false; i < self->blocks->len; i++) {
        const block *next = self->blocks->pdata[i];
        if (next->kind == BLOCK_HEADING && i > 0 && !listed) {
            print_contents(body, self);
            listed = true;
        }
        TRY(print_block(&to, next, i, err));
    }
    return CROWDCUT_OK;
}

crowdcut_status article_html(const article *self, const char *title, const char *plots_folder,
                             GString *page, crowdcut_error *err)
{
    /* The figures get the room that all else leaves, wherever that stands on the page. */
    g_autoptr(GString) body = g_string_new(NULL);
    TRY(print_body(body, self, plots_folder, 0, err));
    TRY(print_body(body, self, plots_folder, PAGE_BUDGET_BYTES - (gssize)body->len, err));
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
