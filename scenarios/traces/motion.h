/* How far the agents move from one frame to the next, as a sample of them tells. */
#pragma once

#include "partitioners/core/frame.h"

enum { MOTION_PROBES = 128 };

/* Some agents of a frame, evenly spread over its ids. */
typedef struct probes {
    size_t count;
    uint64_t id[MOTION_PROBES];
    coordinates position[MOTION_PROBES];
} probes;

void probes_take(probes *self, const frame *from);

typedef struct motion {
    double stride; /* that three in four do not exceed, in the frames' coordinates */
    bool is_mixed; /* where an agent was says next to nothing about where it is */
} motion;

/* `period` is each axis' length in the frames' coordinates, or 0 where it does not wrap. */
motion motion_measure(const probes *before, const frame *after, const double period[3]);

/* From one coordinate to another, by the shorter way round. */
static inline double motion_step(int32_t from, int32_t to, double period)
{
    const double step = (double)to - from;
    return period > 0 && step > period / 2    ? step - period
           : period > 0 && step < -period / 2 ? step + period
                                              : step;
}

/* Moves coordinates into [start, end) by whole periods. Those inside stay as they are. `out` may be
 * `in`. */
void motion_wrap(const int32_t *in, size_t count, double start, double end, int32_t *out);
