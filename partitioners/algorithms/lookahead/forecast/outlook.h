/* The crowd at a few moments ahead, as a hypergraph. Its vertices are parcels: agents that travel
 * together, or sectors. A net is a place at a moment. It weighs the crowd expected there, and its
 * pins are the parcels that will see it. So a rank's halo is the weight of the nets that its
 * parcels touch, less its own agents. */
#pragma once

#include <limits.h>

#include "partitioners/algorithms/lookahead/forecast/timetable.h"
#include "partitioners/algorithms/shared/items.h"

typedef struct range {
    int first, end;
} range;

typedef struct parcel {
    float agents[MOMENTS]; /* without those who have left the map by then */
    itinerary route;
    float weight; /* of each agent */
    float movers; /* those who migrate if it leaves its home now */
    float haste;  /* what it sees now is half forgotten after 1 / sqrt(haste) ticks */
    float at[CROWDCUT_MAX_AXES]; /* where it will soon be, in sectors */
    int item, items;             /* the one that stands for all, and how many there are */
    int home;
    range pins, flows;
} parcel;

/* Agents cross between two parcels, and migrate if their ranks differ. */
typedef struct flow {
    int parcel;
    float in;  /* the share of that parcel's crowd that comes here each tick */
    float out; /* the share of the crowd here that goes there */
} flow;

typedef struct net {
    float crowd;
    int key;      /* from outlook_key */
    range stakes; /* the plan's; until there is one, `end` counts the pins */
} net;

typedef struct outlook {
    timetable times;
    VECTOR(parcel) parcels;
    VECTOR(int) parcel_of; /* by item; CROWDCUT_NONE for a deserted sector */
    VECTOR(int) pins;      /* their nets */
    VECTOR(flow) flows;
    VECTOR(net) nets;
    int *net_of_key; /* net 0 stands for none */
    int places_seen; /* at the first moment, in the outlook before this one */
} outlook;

/* In a larger world, distant places share a net. */
enum { OUTLOOK_KEYS = MOMENTS << 20 };
_Static_assert((MOMENTS & (MOMENTS - 1)) == 0, "keys are taken apart by masks");

/* The functions here give false if memory ran out. */
bool outlook_init(outlook *self, const crowdcut_sectors *grid);
void outlook_release(outlook *self);

/* Forgets all parcels, and makes room for those of that many items. */
bool outlook_reset(outlook *self, timetable times, int items);

/* Comes before a parcel's pins. */
static inline bool outlook_reserve_pins(outlook *self, parcel *seer, size_t count)
{
    seer->pins = (range){(int)self->pins.count, (int)self->pins.count};
    return self->pins.count + count < INT_MAX &&
           VECTOR_RESERVE(self->pins, self->pins.count + count) &&
           VECTOR_RESERVE(self->nets, self->nets.count + count);
}

static inline int outlook_key(int place, int moment)
{
    return (place * MOMENTS + moment) & (OUTLOOK_KEYS - 1);
}

/* The parcel sees a net, and adds `standing` agents to the crowd there. */
static inline void outlook_pin(outlook *self, parcel *seer, int key, float standing)
{
    int number = self->net_of_key[key];
    if (number == 0) {
        number = self->net_of_key[key] = (int)self->nets.count++;
        self->nets.at[number] = (net){.key = key};
    }
    self->nets.at[number].crowd += standing;
    self->nets.at[number].stakes.end++;
    self->pins.at[self->pins.count++] = number;
    seer->pins.end++;
}

/* The agents who cross a parcel's flow, either way, during a stretch. */
static inline float outlook_crossers(const outlook *self, const parcel *each, flow link, int moment)
{
    return self->times.ticks[moment] * (link.in * self->parcels.at[link.parcel].agents[moment] +
                                        link.out * each->agents[moment]);
}

static inline int net_moment(const net *self)
{
    return self->key & (MOMENTS - 1);
}
