#include "reports/article/article.h"

static void block_destroy(void *data)
{
    block *self = data;
    g_clear_pointer(&self->table, table_destroy);
    g_clear_pointer(&self->figure, figure_destroy);
    g_free(self->text);
    g_free(self->lead);
    g_free(self);
}

article *article_create(void)
{
    article *self = g_new(article, 1);
    self->blocks = g_ptr_array_new_with_free_func(block_destroy);
    return self;
}

void article_destroy(article *self)
{
    g_ptr_array_unref(self->blocks);
    g_free(self);
}

static void add_block(article *self, block added)
{
    g_ptr_array_add(self->blocks, g_memdup2(&added, sizeof added));
}

static char *clean_lines(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *raw = *line;
        *line = words_clean(raw);
    }
    return g_strchomp(g_strjoinv("\n", lines));
}

void append_indented(GString *out, const char *indent, const char *lines)
{
    g_string_append(out, indent);
    for (const char *c = lines; *c; c++)
        g_string_append_printf(out, "%c%s", *c, *c == '\n' ? indent : "");
}

void article_add(article *self, block_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    add_block(self,
              (block){kind, .text = kind == BLOCK_CODE ? clean_lines(text) : words_clean(text)});
}

void article_answer(article *self, const char *lead, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    add_block(self, (block){BLOCK_ANSWER, .text = words_clean(text), .lead = words_clean(lead)});
}

table *article_table(article *self, const char *title)
{
    table *added = table_create(title);
    add_block(self, (block){BLOCK_TABLE, .table = added});
    return added;
}

void article_figure(article *self, figure *plot, const char *caption)
{
    if (plot)
        add_block(self, (block){BLOCK_FIGURE, .text = words_clean(caption), .figure = plot});
}

void article_take(article *self, article *other)
{
    if (!other)
        return;
    size_t count = 0;
    g_autofree void **moved = g_ptr_array_steal(other->blocks, &count);
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(self->blocks, moved[i]);
}
