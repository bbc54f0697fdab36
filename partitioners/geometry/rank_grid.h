/* A regular grid of ranks, as simulators lay it over their box. */
#pragma once

#include "partitioners/crowdcut.h"

typedef struct rank_grid {
    int along[CROWDCUT_MAX_AXES];
} rank_grid;

/* Of the ways to write the ranks as a product over the first `axes` axes, the one whose blocks have
 * the least surface. Ties go to the fewest along x, and then along y. With `cells`, those that
 * leave a block without a cell come last. The factors of `wanted` that are not 0 are kept; if that
 * cannot be done, all are 0. */
rank_grid rank_grid_choose(int ranks, int axes, const double *length, const int *cells,
                           rank_grid wanted);

/* Reads "4x1x2", "4x2" or "*x1x*" into the value of a CROWDCUT_PARAM_GRID. */
crowdcut_status rank_grid_parse(const char *text, double *value, crowdcut_error *err);
rank_grid rank_grid_of_param(double value);

typedef struct rank_grid_text {
    char text[40];
} rank_grid_text;

rank_grid_text rank_grid_format(rank_grid grid);
