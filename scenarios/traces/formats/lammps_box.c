#include "scenarios/traces/formats/lammps_box.h"

#include <stdio.h>

#include "partitioners/core/status.h"

int lammps_box_width(const char *flags)
{
    return strstr(flags, "origin") ? 4 : strstr(flags, "yz") ? 3 : 2;
}

/* Each line has the bounds round the box on one axis, and then xy, xz or yz. */
static void edges_from_tilts(double values[3][4], lammps_box *out)
{
    double(*edge)[3] = out->edge;
    edge[1][0] = values[0][2];
    edge[2][0] = values[1][2];
    edge[2][1] = values[2][2];
    for (int axis = 0; axis < 3; axis++) {
        const double below = fmin(0, edge[1][axis]) + fmin(0, edge[2][axis]);
        const double above = fmax(0, edge[1][axis]) + fmax(0, edge[2][axis]);
        out->low[axis] = values[axis][0] - below;
        edge[axis][axis] = fmax(0, values[axis][1] - above - out->low[axis]);
    }
    out->bounds = (extent){
        {values[0][0], values[0][1], values[1][0], values[1][1], values[2][0], values[2][1]}};
}

/* Each line has an edge, and then a coordinate of the corner. */
static void edges_from_vectors(double values[3][4], lammps_box *out)
{
    for (int k = 0; k < 3; k++) {
        memcpy(out->edge[k], values[k], sizeof out->edge[k]);
        out->low[k] = values[k][3];
    }
    out->bounds = EMPTY_EXTENT;
    for (int corner = 0; corner < 8; corner++) {
        const double at[3] = {corner & 1, corner >> 1 & 1, corner >> 2};
        extent_include(&out->bounds, (const double[]){lammps_box_length(out, at, 0),
                                                      lammps_box_length(out, at, 1),
                                                      lammps_box_length(out, at, 2)});
    }
}

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Gives the box's volume, and sets what follows from its edges. */
static double measure(lammps_box *self)
{
    double(*edge)[3] = self->edge;
    double cross[3][3];
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < 3; i++)
            cross[k][i] = edge[(k + 1) % 3][(i + 1) % 3] * edge[(k + 2) % 3][(i + 2) % 3] -
                          edge[(k + 1) % 3][(i + 2) % 3] * edge[(k + 2) % 3][(i + 1) % 3];
    const double volume = dot(edge[0], cross[0]);
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < 3; i++)
            self->inverse[k][i] = cross[k][i] / volume;
    const bool along_x = edge[0][1] == 0 && edge[0][2] == 0 && edge[1][2] == 0;
    self->length[0] = sqrt(dot(edge[0], edge[0]));
    self->length[1] = along_x ? fabs(edge[1][1]) : sqrt(dot(cross[2], cross[2])) / self->length[0];
    self->length[2] =
        along_x ? fabs(edge[2][2]) : fabs(volume) / (self->length[0] * self->length[1]);
    self->leans = edge[0][2] != 0 || edge[1][2] != 0 || edge[2][0] != 0 || edge[2][1] != 0;
    self->tilted = self->leans || edge[0][1] != 0 || edge[1][0] != 0;
    return fabs(volume);
}

crowdcut_status lammps_box_make(const char *flags, double values[3][4], lammps_box *out,
                                crowdcut_error *err)
{
    const int width = lammps_box_width(flags);
    char ends[3][3] = {""};
    const char *last_word = width == 4 ? "origin" : width == 3 ? "yz" : "";
    sscanf(strstr(flags, last_word) + strlen(last_word), "%2s %2s %2s", ends[0], ends[1], ends[2]);
    *out = (lammps_box){.periodic = {g_str_equal(ends[0], "pp"), g_str_equal(ends[1], "pp"),
                                     g_str_equal(ends[2], "pp")}};
    (width == 4 ? edges_from_vectors : edges_from_tilts)(values, out);
    /* Some programs give a 2-D box no height. */
    if (dot(out->edge[2], out->edge[2]) == 0)
        out->edge[2][2] = 1;
    const extent *box = &out->bounds;
    const double volume = measure(out);
    const extent limits = extent_grown((extent){0}, READING_MAX_LENGTH);
    if (volume > 0 && isfinite(volume) && extent_holds(&limits, box))
        return CROWDCUT_OK;
    return crowdcut_fail(
        err, CROWDCUT_ERR_INPUT,
        "the box runs from %g to %g in x, %g to %g in y and %g to %g in z; it must have a "
        "volume, and be within the limit of %g",
        box->xmin, box->xmax, box->ymin, box->ymax, box->zmin, box->zmax, READING_MAX_LENGTH);
}

double lammps_box_length(const lammps_box *self, const double fractions[3], int axis)
{
    const double column[3] = {self->edge[0][axis], self->edge[1][axis], self->edge[2][axis]};
    return self->low[axis] + dot(fractions, column);
}

static double fraction_of(const lammps_box *self, const double point[3], int edge)
{
    const double *low = self->low;
    return dot(self->inverse[edge],
               (const double[]){point[0] - low[0], point[1] - low[1], point[2] - low[2]});
}

static bool needs_setting_upright(const lammps_box *box)
{
    return box->tilted &&
           (box->periodic[0] || box->periodic[1] || (box->periodic[2] && box->leans));
}

/* Bounds along the box's axes, in metres along the world's. */
static crowdcut_box as_shown(const box_series *self, extent bounds, const reading *to)
{
    const lammps_box *first = &self->first;
    const double per_metre = to->unit ? to->unit->per_metre : 1;
    crowdcut_box shown = {0};
    for (int a = 0; a < 3 && self->axis_of[a] != CROWDCUT_NONE; a++) {
        const int own = self->axis_of[a];
        const bool is_first = first->periodic[own] || needs_setting_upright(first);
        shown.low[a] = (is_first ? first->low[own] : bounds.axis[own].min) / per_metre;
        shown.high[a] =
            (is_first ? first->low[own] + first->length[own] : bounds.axis[own].max) / per_metre;
    }
    return shown;
}

static void place_rows(box_series *self, const lammps_box *box, double stamp, GArray *rows,
                       reading *to)
{
    const lammps_box *first = &self->first;
    bool maps[3];
    for (int a = 0; a < 3; a++)
        maps[a] = needs_setting_upright(box) ||
                  (first->periodic[a] &&
                   (box->low[a] != first->low[a] || box->length[a] != first->length[a]));
    const int *axis_of = self->axis_of;
    const bool is_turned = axis_of[0] != 0 || axis_of[1] != 1 || axis_of[2] != 2;
    const bool is_mapped = maps[0] || maps[1] || maps[2];
    extent as_read = to->as_read.extent;
    int64_t placed = 0;
    for (row *atom = rows_of(rows), *end = atom + rows->len; atom < end; atom++) {
        atom->stamp = stamp;
        if (isnan(atom->x + atom->y + atom->z))
            continue;
        const double read[3] = {atom->x, atom->y, atom->z};
        for (int a = 0; a < 3 && is_turned; a++)
            atom->position[a] = axis_of[a] == CROWDCUT_NONE ? 0 : read[axis_of[a]];
        extent_include(&as_read, atom->position);
        placed++;
        for (int a = 0; a < 3 && is_mapped; a++) {
            const int own = axis_of[a];
            if (own != CROWDCUT_NONE && maps[own]) {
                atom->position[a] =
                    first->low[own] + fraction_of(box, read, own) * first->length[own];
                self->is_mapped = true;
            }
        }
    }
    to->as_read.extent = as_read;
    to->as_read.rows += placed;
}

crowdcut_status box_series_add(box_series *self, const lammps_box *box, double stamp, GArray *rows,
                               reading *to, crowdcut_error *err)
{
    if (self->count++ == 0)
        self->first = *box;
    self->bounds = extent_union(self->bounds, box->bounds);
    const crowdcut_box first = as_shown(self, self->first.bounds, to);
    const crowdcut_box own = as_shown(self, box->bounds, to);
    for (int a = 0; a < 3; a++)
        self->changes |= own.low[a] != first.low[a] || own.high[a] != first.high[a];
    g_hash_table_insert(to->boxes, g_memdup2(&stamp, sizeof stamp), g_memdup2(&own, sizeof own));
    place_rows(self, box, stamp, rows, to);
    g_array_append_vals(rows, &(row){stamp, .x = NAN}, 1);
    return reading_add(to, rows_of(rows), rows->len, err);
}

void box_series_finish(const box_series *self, reading *to)
{
    const crowdcut_box box = as_shown(self, self->bounds, to);
    const bool *wraps = self->first.periodic;
    const int *own = self->axis_of;
    to->has_box = true;
    to->world = (crowdcut_world){box.low[0],
                                 box.low[1],
                                 box.high[0],
                                 box.high[1],
                                 .periodic_x = wraps[own[0]],
                                 .periodic_y = wraps[own[1]],
                                 .z0 = box.low[2],
                                 .z1 = box.high[2],
                                 .periodic_z = own[2] != CROWDCUT_NONE && wraps[own[2]]};
    if (!self->changes)
        g_hash_table_remove_all(to->boxes);
    if (self->is_mapped)
        reading_note(to, "the periodic box is tilted or changes, so positions are mapped by box "
                         "fraction into the first frame's box, set upright");
}
