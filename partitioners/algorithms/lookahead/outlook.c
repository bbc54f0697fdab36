#include "partitioners/algorithms/lookahead/outlook.h"

#include <stdlib.h>

static const double DISCOUNT = 0.4; /* at the horizon */

bool outlook_init(outlook *self, int places)
{
    const size_t keys = (size_t)(places < OUTLOOK_PLACES ? places : OUTLOOK_PLACES) * MOMENTS;
    self->net_of_key = calloc(keys, sizeof *self->net_of_key);
    return self->net_of_key && VECTOR_PUSH(self->nets, (net){0});
}

void outlook_release(outlook *self)
{
    free(self->parcels.at);
    free(self->pins.at);
    free(self->flows.at);
    free(self->nets.at);
    free(self->net_of_key);
}

/* The stretches grow ever longer, and count for less. Costs are measured at
 * the start of each frame, which makes every moment half a frame earlier. */
timetable timetable_create(double period, double horizon, double frame_ticks)
{
    timetable times;
    double start = 0;
    const double discount = DISCOUNT / horizon;
    for (int m = 0; m < MOMENTS; m++) {
        const double part = (double)m / (MOMENTS - 1);
        const double end =
            period * (m + 1) + (horizon - period * MOMENTS) * part * part * (part + 1) / 2;
        times.ahead[m] = (float)((start + end - frame_ticks) / 2);
        times.ticks[m] = (float)((end - start) * (1 - discount * (start + end) / 2));
        times.worth[m] = (float)(1 - discount * start);
        start = end;
    }
    return times;
}

void outlook_reset(outlook *self, timetable times)
{
    self->times = times;
    self->places_seen = 0;
    for (size_t n = 1; n < self->nets.count; n++) {
        self->net_of_key[self->nets.at[n].key] = 0;
        self->places_seen += self->nets.at[n].key % MOMENTS == 0;
    }
    self->nets.count = 1;
    self->parcels.count = self->pins.count = self->flows.count = 0;
    self->open_pins = 0;
}

void outlook_add(outlook *self, parcel *made)
{
    made->pins = (range){self->open_pins, (int)self->pins.count};
    self->open_pins = made->pins.end;
    self->failed |= !VECTOR_PUSH(self->parcels, *made);
}
