#include "reports/csv.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>

#include "partitioners/core/level.h"
#include "scenarios/traces/export.h"
#include "scenarios/traces/files.h"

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

void csv_setting_header(csv_writer *self)
{
    static const char *const names[] = {"source", "partitioner", "level",       "ranks",
                                        "every",  "params",      "sector_size", "view"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        csv_text(self, names[i]);
}

void csv_setting(csv_writer *self, const run_result *run)
{
    csv_text(self, run->source);
    csv_text(self, run->partitioner);
    csv_text(self, level_name(run->level));
    csv_integer(self, (uint64_t)run->ranks);
    csv_integer(self, (uint64_t)run->every);
    csv_text(self, run->params);
    csv_number(self, run->sector_size);
    csv_number(self, run->view);
}

crowdcut_status csv_close(csv_writer *self, crowdcut_error *err)
{
    g_autofree char *path = self->path;
    return close_written(self->file, path, err);
}
