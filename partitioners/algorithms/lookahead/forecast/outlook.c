#include "partitioners/algorithms/lookahead/forecast/outlook.h"

#include <stdlib.h>

/* A shifted grid has a few places more than there are cells. */
bool outlook_init(outlook *self, const crowdcut_sectors *grid)
{
    size_t keys = MOMENTS;
    for (int a = 0; a < sector_axes(grid); a++)
        keys *= (size_t)grid->cells[a] + 3;
    self->net_of_key = calloc(keys < OUTLOOK_KEYS ? keys : OUTLOOK_KEYS, sizeof *self->net_of_key);
    return self->net_of_key && VECTOR_PUSH(self->nets, (net){0});
}

void outlook_release(outlook *self)
{
    free(self->parcels.at);
    free(self->parcel_of.at);
    free(self->pins.at);
    free(self->flows.at);
    free(self->nets.at);
    free(self->net_of_key);
}

bool outlook_reset(outlook *self, timetable times, int items)
{
    self->times = times;
    self->places_seen = 0;
    for (const net *each = self->nets.at + 1; each < self->nets.at + self->nets.count; each++) {
        self->net_of_key[each->key] = 0;
        self->places_seen += net_moment(each) == 0;
    }
    self->nets.count = 1;
    self->parcels.count = self->pins.count = self->flows.count = 0;
    return VECTOR_RESIZE(self->parcel_of, (size_t)items);
}
