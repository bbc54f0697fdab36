#include "reports/document/document.h"

static void block_destroy(void *data)
{
    block *self = data;
    g_clear_pointer(&self->table, table_destroy);
    g_clear_pointer(&self->figure, figure_destroy);
    g_free(self->text);
    g_free(self);
}

document *document_create(void)
{
    document *self = g_new(document, 1);
    self->blocks = g_ptr_array_new_with_free_func(block_destroy);
    return self;
}

void document_destroy(document *self)
{
    g_ptr_array_unref(self->blocks);
    g_free(self);
}

static void add_block(document *self, block added)
{
    g_ptr_array_add(self->blocks, g_memdup2(&added, sizeof added));
}

void document_add(document *self, block_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    add_block(self, (block){kind, .text = words_clean(text)});
}

table *document_table(document *self, const char *title)
{
    table *added = table_create(title);
    add_block(self, (block){BLOCK_TABLE, .table = added});
    return added;
}

void document_figure(document *self, figure *plot, const char *caption)
{
    if (plot)
        add_block(self, (block){BLOCK_FIGURE, .text = words_clean(caption), .figure = plot});
}

void document_take(document *self, document *other)
{
    if (!other)
        return;
    size_t count = 0;
    g_autofree void **moved = g_ptr_array_steal(other->blocks, &count);
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(self->blocks, moved[i]);
}
