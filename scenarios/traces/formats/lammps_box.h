/* The simulation box of a LAMMPS snapshot, which may be tilted. */
#pragma once

#include "scenarios/traces/foreign/reading.h"

typedef struct lammps_box {
    double low[3];        /* the corner at which the edges start */
    double edge[3][3];    /* three vectors */
    double inverse[3][3]; /* row k gives a point's fraction of edge k */
    double length[2];     /* of the box, set upright */
    extent bounds;        /* round the tilted box */
    bool periodic[2], tilted;
    bool leans; /* z bears on x and y, or on their fractions */
} lammps_box;

/* How many numbers stand on each of the three lines after ITEM: BOX BOUNDS and these flags. */
int lammps_box_width(const char *flags);

crowdcut_status lammps_box_make(const char *flags, double values[3][4], lammps_box *out,
                                crowdcut_error *err);

/* A point's length along an axis, from its fractions of the edges, and the reverse. */
double lammps_box_length(const lammps_box *self, const double fractions[3], int axis);
double lammps_box_fraction(const lammps_box *self, const double point[3], int edge);
