/* Maps of who owns what, from the films of a case's runs. */
#pragma once

#include "metrics/statistics/summary.h"
#include "plots/figure.h"
#include "plots/film.h"

enum { MAPS_MOST_ROWS = 16, MOST_FILMED_CASES = 100 };

/* The filmed configurations of a case: its leaders, and then the others in its order. */
typedef struct case_films {
    const study_case *group;
    GPtrArray *configurations, *films;
} case_films;

/* The caller owns *out, which is NULL if no run was filmed. */
crowdcut_status case_films_load(const study_case *group, bool leaders_only, case_films **out,
                                crowdcut_error *err);
void case_films_destroy(case_films *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(case_films, case_films_destroy)

bool case_films_leads(const case_films *self, guint index);

/* Which of the first films to show beside film 0: the worst at its level, or else the next. */
guint case_films_contrast(const case_films *self, guint among);

/* A row for each of the first configurations, and a column for each of a few snapshots. The caller
 * owns *out. */
crowdcut_status maps_sheet(const case_films *show, const char *name, figure **out,
                           crowdcut_error *err);

/* Film 0 and its contrast in motion. The caller owns *out. */
crowdcut_status maps_animation(const case_films *show, const char *name, figure **out,
                               crowdcut_error *err);
