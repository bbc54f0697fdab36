#include "harness/lammps/script.h"

#include "partitioners/core/status.h"
#include "scenarios/partition/file.h"

/* Appends the planes on one axis as fractions of the whole, and gives the number of slabs. */
static int append_planes(GString *line, const partition *boxes, int axis)
{
    double low = INFINITY;
    double high = -INFINITY;
    for (guint r = 0; r < boxes->rows->len; r++) {
        low = fmin(low, partition_row_at(boxes, r)->box.low[axis]);
        high = fmax(high, partition_row_at(boxes, r)->box.high[axis]);
    }
    double plane = low;
    for (int slabs = 1;; slabs++) {
        const double before = plane;
        plane = high;
        for (guint r = 0; r < boxes->rows->len; r++)
            if (partition_row_at(boxes, r)->box.low[axis] > before)
                plane = fmin(plane, partition_row_at(boxes, r)->box.low[axis]);
        if (plane == high)
            return slabs;
        if (slabs == 1)
            g_string_append_printf(line, " %c", 'x' + axis);
        g_string_append_printf(line, " %.9g", (plane - low) / (high - low));
    }
}

crowdcut_status lammps_save_fixed_cuts(const char *folder, const char *comment, crowdcut_error *err)
{
    g_autofree char *path = g_build_filename(folder, PARTITION_NAME, NULL);
    if (partition_file_level(path) != CROWDCUT_LEVEL_REGIONS)
        return CROWDCUT_OK;
    g_autoptr(partition) boxes = NULL;
    TRY(partition_load(path, &boxes, err));
    const guint ranks = boxes->rows->len;
    if (partition_row_at(boxes, ranks - 1)->frame > 0)
        return CROWDCUT_OK;
    g_autoptr(GString) planes = g_string_new(NULL);
    int64_t slabs[] = {1, 1, 1};
    for (int a = 0; a < boxes->axes; a++)
        slabs[a] = append_planes(planes, boxes, a);
    if (slabs[0] * slabs[1] * slabs[2] != ranks)
        return CROWDCUT_OK;
    g_auto(lammps_lines) lines = {
        .before_box =
            g_strdup_printf("processors %d %d %d\n", (int)slabs[0], (int)slabs[1], (int)slabs[2]),
        .before_run = ranks > 1 ? g_strdup_printf("balance 0.0%s\n", planes->str) : g_strdup("")};
    return lammps_lines_save(&lines, comment, folder, "", err);
}
