#include "scenarios/io/csv.h"

#include <inttypes.h>
#include <math.h>

#include "scenarios/io/file.h"

GString *csv_append_text(GString *row, const char *text)
{
    const char *quote = strpbrk(text, "\",;\t\r\n") ? "\"" : "";
    g_string_append(row, quote);
    if (text[0] && strchr("=+-@\t\r", text[0]))
        g_string_append_c(row, '\'');
    for (; *text; text++) {
        if (*text == '"')
            g_string_append_c(row, *text);
        g_string_append_c(row, *text);
    }
    return g_string_append(row, quote);
}

crowdcut_status csv_open(csv_writer *self, const char *folder, const char *name,
                         crowdcut_error *err)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    FILE *file = fopen(path, "we");
    if (!file)
        return fail_write(path, err);
    *self = (csv_writer){.file = file, .path = g_steal_pointer(&path)};
    return CROWDCUT_OK;
}

static void start_cell(csv_writer *self)
{
    if (self->row_started)
        fputc(',', self->file);
    self->row_started = true;
}

void csv_text(csv_writer *self, const char *text)
{
    start_cell(self);
    g_autoptr(GString) cell = csv_append_text(g_string_new(NULL), text);
    fputs(cell->str, self->file);
}

void csv_number(csv_writer *self, double value)
{
    start_cell(self);
    if (!isnan(value))
        fprintf(self->file, "%.12g", value);
}

void csv_integer(csv_writer *self, uint64_t value)
{
    start_cell(self);
    fprintf(self->file, "%" PRIu64, value);
}

void csv_end_row(csv_writer *self)
{
    fputc('\n', self->file);
    self->row_started = false;
}

crowdcut_status csv_close(csv_writer *self, crowdcut_error *err)
{
    g_autofree char *path = self->path;
    return close_written(self->file, path, err);
}
