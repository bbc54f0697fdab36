/* The crowd at a few stages graph, as a hypergraph. Its vertices are vertices: agents that travel
 * together, or sectors. A net is a place at a stage. It weighs the crowd expected there, and its
 * pins are the vertices that will see it. So a rank's halo is the weight of the nets that its
 * vertices touch, less its own agents. */
#pragma once

#include <limits.h>

#include "partitioners/algorithms/lookahead/forecast/horizon.h"
#include "partitioners/algorithms/shared/items.h"

typedef struct range {
    int first, end;
} range;

typedef struct vertex {
    float agents[STAGES]; /* without those who have left the map by then */
    schedule path;
    float weight;   /* of each agent */
    float migrants; /* those who migrate if it leaves its home now */
    float decay;    /* what it sees now is half forgotten after 1 / sqrt(decay) ticks */
    float at[CROWDCUT_MAX_AXES]; /* where it will soon be, in sectors */
    int item, items;             /* the one that stands for all, and how many there are */
    int home;
    range pins, flows;
} vertex;

/* Agents cross between two vertices, and migrate if their ranks differ. */
typedef struct flow {
    int vertex;
    float in;  /* the share of that vertex's crowd that comes here each tick */
    float out; /* the share of the crowd here that goes there */
} flow;

typedef struct net {
    float crowd;
    int key;          /* from hypergraph_key */
    range pin_counts; /* the plan's; until there is one, `end` counts the pins */
} net;

typedef struct hypergraph {
    horizon times;
    VECTOR(vertex) vertices;
    VECTOR(int) vertex_of; /* by item; CROWDCUT_NONE for a deserted sector */
    VECTOR(int) pins;      /* their nets */
    VECTOR(flow) flows;
    VECTOR(net) nets;
    int *net_of_key; /* net 0 stands for none */
    int places_seen; /* at the first stage, when last counted */
} hypergraph;

/* In a larger world, distant places share a net. */
enum { HYPERGRAPH_KEYS = STAGES << 20 };
_Static_assert((STAGES & (STAGES - 1)) == 0, "keys are taken apart by masks");

/* The functions here give false if memory ran out. */
bool hypergraph_init(hypergraph *self, const crowdcut_sectors *grid);
void hypergraph_release(hypergraph *self);

/* Forgets all vertices, and makes room for those of that many items. */
bool hypergraph_reset(hypergraph *self, horizon times, int items);

void hypergraph_count_places(hypergraph *self);

/* Comes before a vertex's pins. */
static inline bool hypergraph_reserve_pins(hypergraph *self, vertex *pinned, size_t count)
{
    pinned->pins = (range){(int)self->pins.count, (int)self->pins.count};
    return self->pins.count + count < INT_MAX &&
           VECTOR_RESERVE(self->pins, self->pins.count + count) &&
           VECTOR_RESERVE(self->nets, self->nets.count + count);
}

static inline int hypergraph_key(int place, int stage)
{
    return (place * STAGES + stage) & (HYPERGRAPH_KEYS - 1);
}

/* The vertex sees a net, and adds `standing` agents to the crowd there. */
static inline void hypergraph_pin(hypergraph *self, vertex *pinned, int key, float standing)
{
    int number = self->net_of_key[key];
    if (number == 0) {
        number = self->net_of_key[key] = (int)self->nets.count++;
        self->nets.at[number] = (net){.key = key};
    }
    self->nets.at[number].crowd += standing;
    self->nets.at[number].pin_counts.end++;
    self->pins.at[self->pins.count++] = number;
    pinned->pins.end++;
}

/* The agents who cross a vertex's flow, either way, during a stretch. */
static inline float hypergraph_crossings(const hypergraph *self, const vertex *each, flow link,
                                         int stage)
{
    return self->times.ticks[stage] * (link.in * self->vertices.at[link.vertex].agents[stage] +
                                       link.out * each->agents[stage]);
}

static inline int net_stage(const net *self)
{
    return self->key & (STAGES - 1);
}
