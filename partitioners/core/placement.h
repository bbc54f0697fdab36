/* Where one run has every agent, frame after frame, in a process that sees them all. */
#pragma once

#include "partitioners/core/balancer.h"
#include "partitioners/core/census.h"

/* A placement's present state. It lasts until the placement advances. */
typedef struct assignment {
    bool called;             /* the algorithm ran in this frame */
    const int *sector_owner; /* at level sectors, else NULL */
    const int *slot_rank;    /* at level agents */
} assignment;

static inline int assignment_rank(const assignment *self, const tracked_frame *tracked,
                                  size_t agent)
{
    return self->sector_owner ? self->sector_owner[tracked->sector[agent]]
                              : self->slot_rank[tracked->slot[agent]];
}

typedef struct placement placement;

crowdcut_status placement_create(const balancer_config *config, placement **out,
                                 crowdcut_error *err);
void placement_destroy(placement *self);

/* Takes every frame in turn. The census, needed at level sectors, has already taken this one. */
crowdcut_status placement_advance(placement *self, const tracked_frame *tracked,
                                  const census *census, assignment *out, crowdcut_error *err);

/* As balancer_seconds. */
double placement_seconds(const placement *self);
