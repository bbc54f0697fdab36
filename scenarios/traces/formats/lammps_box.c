#include "scenarios/traces/formats/lammps_box.h"

#include <stdio.h>

#include "scenarios/traces/tally.h"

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
    out->bounds = (extent){{values[0][0], values[0][1], values[1][0], values[1][1], 0, 0}};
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
        extent_add(&out->bounds, lammps_box_length(out, at, 0), lammps_box_length(out, at, 1));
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
    self->leans = edge[0][2] != 0 || edge[1][2] != 0 || edge[2][0] != 0 || edge[2][1] != 0;
    self->tilted = self->leans || edge[0][1] != 0 || edge[1][0] != 0;
    return fabs(volume);
}

crowdcut_status lammps_box_make(const char *flags, double values[3][4], lammps_box *out,
                                crowdcut_error *err)
{
    const int width = lammps_box_width(flags);
    char ends[2][3] = {""};
    const char *last_word = width == 4 ? "origin" : width == 3 ? "yz" : "";
    sscanf(strstr(flags, last_word) + strlen(last_word), "%2s %2s", ends[0], ends[1]);
    *out = (lammps_box){.periodic = {g_str_equal(ends[0], "pp"), g_str_equal(ends[1], "pp")}};
    (width == 4 ? edges_from_vectors : edges_from_tilts)(values, out);
    /* Some programs give a 2-D box no height. */
    if (dot(out->edge[2], out->edge[2]) == 0)
        out->edge[2][2] = 1;
    const extent *box = &out->bounds;
    const double volume = measure(out);
    if (volume > 0 && isfinite(volume) &&
        fmax(fmax(-box->xmin, box->xmax), fmax(-box->ymin, box->ymax)) <= READING_MAX_LENGTH)
        return CROWDCUT_OK;
    return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                         "the box runs from %g to %g in x and from %g to %g in y; it must have a "
                         "volume, and be within the limit of %g",
                         box->xmin, box->xmax, box->ymin, box->ymax, READING_MAX_LENGTH);
}

double lammps_box_length(const lammps_box *self, const double fractions[3], int axis)
{
    const double column[3] = {self->edge[0][axis], self->edge[1][axis], self->edge[2][axis]};
    return self->low[axis] + dot(fractions, column);
}

double lammps_box_fraction(const lammps_box *self, const double point[3], int edge)
{
    const double *low = self->low;
    return dot(self->inverse[edge],
               (const double[]){point[0] - low[0], point[1] - low[1], point[2] - low[2]});
}
