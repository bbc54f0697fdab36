#include <string.h>

#include "partitioners/core/status.h"
#include "scenarios/partition/file.h"

/* SUMO calls a road's other direction -ID. Such a name is no formula that could do anything, and
 * stays as the user's tools expect it. */
static void write_name(csv_writer *csv, const char *name)
{
    const char *plain = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_#.";
    if (strspn(name, plain) == strlen(name))
        fprintf(csv->file, ",%s", name);
    else
        csv_text(csv, name);
}

/* A cut has to come back as the very same number. */
static void write_exactly(csv_writer *csv, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%.15g", value);
    if (g_ascii_strtod(text, NULL) != value)
        g_ascii_dtostr(text, sizeof text, value);
    fprintf(csv->file, ",%s", text);
}

static void write_rows(csv_writer *csv, const partition *changes)
{
    for (guint r = 0; r < changes->rows->len; r++) {
        const partition_row *row = partition_row_at(changes, r);
        csv_integer(csv, (uint64_t)row->frame);
        if (row->sector)
            write_name(csv, row->sector);
        csv_integer(csv, (uint64_t)row->rank);
        for (int i = 0; i < 2 * changes->axes; i++) {
            const double edge =
                (i < changes->axes ? row->box.low : row->box.high)[i % changes->axes];
            (row->sector ? csv_number : write_exactly)(csv, edge);
        }
        csv_end_row(csv);
    }
}

/* Gives what to compare the next frame with. */
static GBytes *list_changes(const ownership *owned, GBytes *written, int64_t frame,
                            partition *changes)
{
    const crowdcut_sectors *sectors = &owned->grid->sectors;
    if (owned->sector_owner) {
        const int *before = written ? g_bytes_get_data(written, NULL) : NULL;
        for (int s = 0; s < sectors->count; s++)
            if (!before || before[s] != owned->sector_owner[s])
                partition_add_sector(changes, sectors, s, frame, owned->sector_owner[s]);
        return g_bytes_new(owned->sector_owner, (size_t)sectors->count * sizeof(int));
    }
    const crowdcut_box *boxes = owned->regions->boxes;
    GBytes *now = g_bytes_new(boxes, (size_t)owned->ranks * sizeof *boxes);
    changes->axes = sectors->dimensions;
    if (!written || !g_bytes_equal(written, now))
        for (int r = 0; r < owned->ranks; r++)
            g_array_append_vals(changes->rows, &(partition_row){frame, .rank = r, .box = boxes[r]},
                                1);
    return now;
}

crowdcut_status partition_write(partition_writer *self, const char *folder, const ownership *owned,
                                int64_t frame, crowdcut_error *err)
{
    static const char *const box_titles[] = {"", "", ",x0,y0,x1,y1", ",x0,y0,z0,x1,y1,z1"};
    if (owned->calls == self->calls)
        return CROWDCUT_OK;
    self->calls = owned->calls;
    g_autoptr(partition) changes = partition_create();
    g_autoptr(GBytes) before = self->written;
    self->written = list_changes(owned, before, frame, changes);
    if (!before) {
        TRY(csv_open(&self->csv, folder, PARTITION_NAME, err));
        fprintf(self->csv.file, "frame%s,rank%s\n", owned->sector_owner ? ",sector" : "",
                box_titles[changes->axes]);
    }
    write_rows(&self->csv, changes);
    return CROWDCUT_OK;
}

crowdcut_status partition_close(partition_writer *self, crowdcut_error *err)
{
    g_clear_pointer(&self->written, g_bytes_unref);
    return self->csv.file ? csv_close(&self->csv, err) : CROWDCUT_OK;
}
