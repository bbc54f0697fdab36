/* Recursive coordinate bisection of the occupied items, in many variants from one sorting. */
#pragma once

#include "partitioners/algorithms/shared/items.h"
#include "partitioners/core/heap.h"

/* The axes, and the two diagonals between each pair of them. */
enum { MOST_DIRECTIONS = CROWDCUT_MAX_AXES * CROWDCUT_MAX_AXES };

/* The factors are on a cut's merit. */
typedef struct bisection_style {
    float slanted, uneven;
    float across[CROWDCUT_MAX_AXES];
    bool steps; /* round the band in which a cut has one more row of sectors in sight */
    int ranks;  /* to use */
} bisection_style;

typedef struct bisector {
    const crowdcut_call *call;
    int axes, count;
    point *at; /* by item, in sectors */
    keyed *sorted[MOST_DIRECTIONS], *along[MOST_DIRECTIONS], *spare;
} bisector;

/* Usable unless `memory` fails. */
bisector bisector_create(const crowdcut_call *call, arena *memory);

/* Leaves the owners of empty sectors as they are. */
void bisect(const bisector *self, const bisection_style *style, int *owner);
