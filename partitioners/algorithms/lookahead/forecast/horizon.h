/* The stages ahead at which the crowd is forecast, and a rank for each. */
#pragma once

#include <stdint.h>

#include "partitioners/crowdcut.h"

_Static_assert(CROWDCUT_MAX_RANKS <= UINT16_MAX + 1, "a schedule holds ranks in 16 bits");

enum { STAGES = 8, MIDWAY = STAGES / 2 };

/* Each stage stands for a stretch of time. The first lasts until the next plan. */
typedef struct horizon {
    float ahead[STAGES];    /* ticks from now */
    float ticks[STAGES];    /* the stretch's length, discounted */
    float discount[STAGES]; /* the discount at its start */
} horizon;

typedef struct schedule {
    uint16_t rank[STAGES];
} schedule;

static inline schedule schedule_staying(int rank)
{
    schedule path;
    for (int m = 0; m < STAGES; m++)
        path.rank[m] = (uint16_t)rank;
    return path;
}

/* A plan's schedule as the first guess for the next plan. Only the short stretches move up. */
static inline schedule schedule_continued(schedule last, int rank)
{
    last.rank[0] = (uint16_t)rank;
    for (int m = 1; m < MIDWAY - 1; m++)
        last.rank[m] = last.rank[m + 1];
    return last;
}
