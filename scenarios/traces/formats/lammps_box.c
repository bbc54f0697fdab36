#include "scenarios/traces/formats/lammps_box.h"

#include <math.h>
#include <stdio.h>

crowdcut_status lammps_box_make(const char *flags, double values[3][3], lammps_box *out,
                                crowdcut_error *err)
{
    if (strstr(flags, "abc"))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "general triclinic boxes cannot be read; write the dump with "
                             "`dump_modify triclinic/general no`");
    char x_flags[3] = "";
    char y_flags[3] = "";
    const char *tilts = strstr(flags, "yz");
    sscanf(tilts ? tilts + 2 : flags, "%2s %2s", x_flags, y_flags);
    const double xy = values[0][2];
    const double xz = values[1][2];
    const double yz = values[2][2];
    const double below[] = {fmin(0, xy) + fmin(0, xz), fmin(0, yz), 0};
    const double above[] = {fmax(0, xy) + fmax(0, xz), fmax(0, yz), 0};
    *out = (lammps_box){.xy = xy,
                        xz,
                        yz,
                        {values[0][0], values[0][1], values[1][0], values[1][1]},
                        g_str_equal(x_flags, "pp"),
                        g_str_equal(y_flags, "pp"),
                        xy != 0 || xz != 0 || yz != 0};
    for (int axis = 0; axis < 3; axis++) {
        out->low[axis] = values[axis][0] - below[axis];
        out->length[axis] = values[axis][1] - above[axis] - out->low[axis];
        const bool matters = axis < 2 || xz != 0 || yz != 0;
        if (matters && !(out->length[axis] > 0 && fabs(values[axis][0]) <= READING_MAX_LENGTH &&
                         fabs(values[axis][1]) <= READING_MAX_LENGTH))
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "the box runs from %g to %g; it must be longer than 0, and within "
                                 "the limit of %g",
                                 values[axis][0], values[axis][1], READING_MAX_LENGTH);
    }
    if (!(out->length[2] > 0))
        out->length[2] = 1;
    return CROWDCUT_OK;
}

void lammps_box_to_lengths(const lammps_box *self, double point[3])
{
    point[0] =
        self->low[0] + point[0] * self->length[0] + point[1] * self->xy + point[2] * self->xz;
    point[1] = self->low[1] + point[1] * self->length[1] + point[2] * self->yz;
    point[2] = self->low[2] + point[2] * self->length[2];
}

void lammps_box_to_fractions(const lammps_box *self, double point[3])
{
    point[2] = (point[2] - self->low[2]) / self->length[2];
    point[1] = (point[1] - self->low[1] - point[2] * self->yz) / self->length[1];
    point[0] =
        (point[0] - self->low[0] - point[1] * self->xy - point[2] * self->xz) / self->length[0];
}
