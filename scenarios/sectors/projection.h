/* The map projections of SUMO's networks, backwards: from a network's metres to degrees. */
#pragma once

#include "partitioners/crowdcut.h"

typedef struct projection {
    double origin_x, origin_y; /* where the equator meets the central meridian, in the network */
    bool is_simple;            /* SUMO's own, which only scales degrees; else transverse Mercator */
    double meridian;           /* in degrees */
    double radius, third_flattening;
} projection;

/* From the projParameter and netOffset of a network's <location>. */
crowdcut_status projection_parse(const char *parameters, double offset_x, double offset_y,
                                 projection *out, crowdcut_error *err);

/* x becomes the longitude, and y the latitude. */
void projection_undo(const projection *self, double *x, double *y);
