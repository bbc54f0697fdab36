/* For each pair of ranks that have to do with each other, the items that one may pass the other. */
#pragma once

#include "partitioners/core/heap.h"

typedef struct route {
    int partner;
    bool has_sent;
    heap offers; /* in an order that the algorithm chooses */
    struct route *next;
} route;

typedef struct route_table {
    route **of_rank; /* a list for each */
    route spare;     /* stands in once memory has run out */
} route_table;

/* Makes the route if there is none. */
static inline route *route_between(route_table *self, int rank, int partner, arena *memory)
{
    route **link = &self->of_rank[rank];
    while (*link && (*link)->partner != partner)
        link = &(*link)->next;
    if (!*link && (*link = ARENA_NEW(memory, route, 1)))
        (*link)->partner = partner;
    return *link ? *link : &self->spare;
}
