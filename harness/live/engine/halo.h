/* The halo: the positions of other ranks' agents, as one rank gets them in each frame. Who needs
 * which follows from the level's rule, in subscriptions.c and ghosts.c. */
#pragma once

#include "harness/live/engine/frame_log.h"
#include "harness/live/terms.h"
#include "partitioners/levels/level.h"

/* A rank's own agents. */
typedef struct halo_source {
    const tracked_frame *tracked;
    const char *padding; /* by slot */
    size_t padding_stride;
} halo_source;

typedef struct halo halo;

/* Each rule's state starts with this. */
struct halo {
    /* Optional. Takes every list of changes to this rank's agents. */
    void (*follow)(halo *self, const tracked_frame *tracked);
    /* Collective. Sends the agents to those who need them, and leaves what came in comm->in. */
    void (*send)(halo *self, const halo_source *own, log_row *row);
    /* Sums how many others each own agent has within the view, among them and the halo. */
    int64_t (*count_neighbours)(const halo *self, const frame *own);
    /* Frees what the rule's state points to. */
    void (*release)(halo *self);
    const int *subscribers; /* by sector, how many ranks get this one's agents there; or NULL */

    const ownership *owned;
    comm *comm;
    size_t position_size, padding_size; /* of one agent */
    buffer positions;                   /* an int32_t for each agent and axis of the world */
    buffer padding;                     /* what --halo-bytes adds to them */
};

/* The caller owns *out, which borrows the pointers. */
crowdcut_status halo_create(const ownership *owned, const live_terms *terms, comm *comm, halo **out,
                            crowdcut_error *err);
void halo_destroy(halo *self);

/* Collective. Replaces the halo, and fills the row's counts of it. */
void halo_exchange(halo *self, const halo_source *own, log_row *row);

/* ---- For the rules ---- */

crowdcut_status halo_of_sectors(const ownership *owned, const live_terms *terms, comm *comm,
                                halo **out, crowdcut_error *err);
crowdcut_status halo_of_ghosts(const ownership *owned, const live_terms *terms, comm *comm,
                               halo **out, crowdcut_error *err);

static inline void halo_pack(halo *self, int receiver, coordinates position, const halo_source *own,
                             size_t agent)
{
    int32_t *record =
        buffer_extend(&self->comm->out[receiver], self->position_size + self->padding_size);
    record[0] = position.along[0];
    record[1] = position.along[1];
    if (self->position_size == sizeof position)
        record[2] = position.along[2];
    if (self->padding_size > 0)
        memcpy((char *)record + self->position_size,
               own->padding + (size_t)own->tracked->slot[agent] * own->padding_stride,
               self->padding_size);
}

/* As count_neighbours, in the world of that grid. */
int64_t halo_neighbours_in(const halo *self, const grid *grid, const frame *own);
