/* The crowd at a few moments ahead, as a hypergraph. Its vertices are parcels: agents that travel
 * together, or sectors. A net is a place at a moment. It weighs the crowd expected there, and its
 * pins are the parcels that will see it. So a rank's halo is the weight of the nets that its
 * parcels touch, less its own agents. */
#pragma once

#include "partitioners/core/memory.h"
#include "partitioners/crowdcut.h"

enum { MOMENTS = 8, MIDWAY = MOMENTS / 2 };

/* Each moment stands for a stretch of time. The first lasts until the next plan. */
typedef struct timetable {
    float ahead[MOMENTS]; /* ticks from now */
    float ticks[MOMENTS]; /* the stretch's length, discounted */
    float worth[MOMENTS]; /* the discount at its start */
} timetable;

/* The first stretch lasts `period` ticks, and all together `horizon`. */
timetable timetable_create(double period, double horizon, double frame_ticks);

typedef struct itinerary {
    int16_t rank[MOMENTS];
} itinerary;

typedef struct range {
    int first, end;
} range;

typedef struct parcel {
    float load[MOMENTS], agents[MOMENTS]; /* `agents` leaves out those who walk off the map */
    float movers[MOMENTS];                /* how many migrate if it changes rank just before */
    itinerary route;
    int home;
    bool contested; /* other ranks will soon be in sight of it */
    float x, y;
    range items, pins, flows;
} parcel;

typedef struct pin {
    int net;
    float seers;
} pin;

/* Agents a tick that cross between two parcels, and migrate if their ranks differ. */
typedef struct flow {
    int parcel;
    float rate;
} flow;

typedef struct net {
    float crowd;
    int key; /* place * MOMENTS + moment */
    int pins, last_pin;
} net;

typedef struct outlook {
    timetable times;
    VECTOR(parcel) parcels;
    VECTOR(pin) pins;
    VECTOR(flow) flows;
    VECTOR(net) nets;
    int *net_of_key; /* net 0 stands for none */
    int places_seen; /* at the first moment, in the outlook before this one */
    int open_pins;   /* where those of the parcel in the making start */
    bool failed;
} outlook;

/* In a larger world, distant places share a net. */
enum { OUTLOOK_PLACES = 1 << 20 };

bool outlook_init(outlook *self, int places);
void outlook_release(outlook *self);

/* Forgets all parcels. */
void outlook_reset(outlook *self, timetable times);

/* Ends a parcel, whose pins are those made since the last. */
void outlook_add(outlook *self, parcel *made);

/* The parcel in the making sees a place, and adds `standing` agents to the crowd there. */
static inline void outlook_pin(outlook *self, int place, int moment, float seers, float standing)
{
    const int key = place % OUTLOOK_PLACES * MOMENTS + moment;
    if (self->net_of_key[key] == 0) {
        if (!VECTOR_PUSH(self->nets, (net){.key = key, .last_pin = -1})) {
            self->failed = true;
            return;
        }
        self->net_of_key[key] = (int)self->nets.count - 1;
    }
    net *seen = &self->nets.at[self->net_of_key[key]];
    seen->crowd += standing;
    if (seen->last_pin >= self->open_pins) {
        self->pins.at[seen->last_pin].seers += seers;
    } else if (VECTOR_PUSH(self->pins, (pin){self->net_of_key[key], seers})) {
        seen->last_pin = (int)self->pins.count - 1;
        seen->pins++;
    } else {
        self->failed = true;
    }
}

static inline itinerary itinerary_staying(int rank)
{
    itinerary route;
    for (int m = 0; m < MOMENTS; m++)
        route.rank[m] = (int16_t)rank;
    return route;
}
