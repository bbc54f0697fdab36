/* The simulation box of a LAMMPS snapshot, which may be tilted. */
#pragma once

#include "scenarios/traces/table/layout.h"

typedef struct lammps_box {
    double low[3], length[3];
    double xy, xz, yz;
    extent bounds; /* round the tilted box */
    bool periodic_x, periodic_y, tilted;
} lammps_box;

/* `flags` follow ITEM: BOX BOUNDS, and `values` are the three lines after it. */
crowdcut_status lammps_box_make(const char *flags, double values[3][3], lammps_box *out,
                                crowdcut_error *err);

/* These convert a point in place, between fractions of the box and lengths. */
void lammps_box_to_lengths(const lammps_box *self, double point[3]);
void lammps_box_to_fractions(const lammps_box *self, double point[3]);
