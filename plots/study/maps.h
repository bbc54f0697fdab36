/* Maps of who owns what, from the films of a contest's runs. */
#pragma once

#include "metrics/statistics/summary.h"
#include "plots/figure.h"
#include "plots/film.h"

/* The filmed entrants of a contest, in its order. */
typedef struct screening {
    const contest *contest;
    GPtrArray *entrants, *films;
    guint featured[2]; /* the two to show side by side: the best and the worst */
} screening;

/* The caller owns *out, which is NULL if no run was filmed. */
crowdcut_status screening_load(const contest *group, screening **out, crowdcut_error *err);
void screening_destroy(screening *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(screening, screening_destroy)

/* A row for each entrant, and a column for each of a few moments. The caller owns *out. */
crowdcut_status maps_sheet(const screening *show, const char *name, figure **out,
                           crowdcut_error *err);

/* The two featured entrants in motion. The caller owns *out. */
crowdcut_status maps_animation(const screening *show, const char *name, figure **out,
                               crowdcut_error *err);
