/* Maps of who owns what, from the films of a case's runs. */
#pragma once

#include "metrics/statistics/summary.h"
#include "plots/figure.h"
#include "plots/film.h"

/* The filmed configurations of a case, in its order. */
typedef struct case_films {
    const study_case *group;
    GPtrArray *configurations, *films;
    guint featured[2]; /* the two to show side by side: the best and the worst */
} case_films;

/* The caller owns *out, which is NULL if no run was filmed. */
crowdcut_status case_films_load(const study_case *group, case_films **out, crowdcut_error *err);
void case_films_destroy(case_films *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(case_films, case_films_destroy)

/* A row for each configuration, and a column for each of a few snapshots. The caller owns *out. */
crowdcut_status maps_sheet(const case_films *show, const char *name, figure **out,
                           crowdcut_error *err);

/* The two featured configurations in motion. The caller owns *out. */
crowdcut_status maps_animation(const case_films *show, const char *name, figure **out,
                               crowdcut_error *err);
