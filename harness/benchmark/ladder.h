/* The intervals that peers are tried at: 1, 2, 5, 10, 25, 50, 100, 250, ... frames. */
#pragma once

/* A peer starts with this many, on every other rung. */
enum { LADDER_FIRST_TRIES = 4, LADDER_RUNGS = 27 };

static inline int ladder_frames(int rung)
{
    static const int TENTHS[] = {10, 25, 50};
    long frames = TENTHS[rung % 3];
    for (int decade = 0; decade < rung / 3; decade++)
        frames *= 10;
    return (int)(frames / 10);
}

/* The highest rung that is no longer than `frames`, or the lowest. */
static inline int ladder_rung(double frames)
{
    int rung = 0;
    while (rung + 1 < LADDER_RUNGS && ladder_frames(rung + 1) <= frames)
        rung++;
    return rung;
}

/* Shorter intervals are slow and seldom best, so they wait until a peer leads at this one. */
static inline int ladder_first(double ticks_per_frame)
{
    return ladder_rung(50 / ticks_per_frame);
}
