/* The values of attributes. Any number may end in `*ranks`. */
#pragma once

#include "scenarios/crowd/file/document.h"
#include "scenarios/crowd/random.h"

/* An attribute that holds a number. `initial` is read if it is absent; NULL demands it. */
typedef struct quantity {
    const char *name, *initial;
    double min, max;
    bool whole;
} quantity;

crowdcut_status element_number(const element *from, quantity what, double *out,
                               crowdcut_error *err);

/* A number, `low..high` or `normal(mean, deviation)`. */
crowdcut_status element_distribution(const element *from, quantity what, distribution *out,
                                     crowdcut_error *err);

/* Appends doubles, x and y by turns. There must be `least` points, or more if `or_more`. */
crowdcut_status element_points(const element *from, const char *attribute, guint least,
                               bool or_more, GArray *out, crowdcut_error *err);
