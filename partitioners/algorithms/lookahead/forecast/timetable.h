/* The moments ahead at which the crowd is forecast, and a rank for each. */
#pragma once

#include <stdint.h>

enum { MOMENTS = 8, MIDWAY = MOMENTS / 2 };

/* Each moment stands for a stretch of time. The first lasts until the next plan. */
typedef struct timetable {
    float ahead[MOMENTS]; /* ticks from now */
    float ticks[MOMENTS]; /* the stretch's length, discounted */
    float worth[MOMENTS]; /* the discount at its start */
} timetable;

typedef struct itinerary {
    int16_t rank[MOMENTS];
} itinerary;

static inline itinerary itinerary_staying(int rank)
{
    itinerary route;
    for (int m = 0; m < MOMENTS; m++)
        route.rank[m] = (int16_t)rank;
    return route;
}

/* A plan's itinerary as the first guess for the next plan. Only the short stretches move up. */
static inline itinerary itinerary_continued(itinerary last, int rank)
{
    last.rank[0] = (int16_t)rank;
    for (int m = 1; m < MIDWAY - 1; m++)
        last.rank[m] = last.rank[m + 1];
    return last;
}
