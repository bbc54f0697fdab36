/* What each item sees now. A place is a sector, or where the view spans several, a block of them.
 */
#pragma once

#include "partitioners/algorithms/shared/items.h"

/* Starts as {0}. The rows borrow from the call or from the vectors. */
typedef struct sight {
    float shift[CROWDCUT_MAX_AXES]; /* may be set first: moves a grid by this share of a place */
    int places;
    const int *own;        /* by item */
    crowdcut_rows others;  /* the other places that each item sees */
    VECTOR(uint32_t) kind; /* by agent; the same for those with nearly the same sight */

    VECTOR(int) own_places, starts, other_places;
    struct place_tally *tally; /* by place, for the score; all 0 between uses */
} sight;

typedef struct place_tally {
    int agents;
    int holder, seen_by; /* ranks, counted from 1 */
} place_tally;

/* False if memory ran out. */
bool sight_take(sight *self, const crowdcut_call *call);
void sight_release(sight *self);

/* How many places lie along an axis of a grid. */
int sight_places_along(const crowdcut_sectors *grid, int axis);
