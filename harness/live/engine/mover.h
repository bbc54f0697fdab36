/* Holds one rank's agents and moves them: by the crowd model, or as a trace says. */
#pragma once

#include "harness/live/engine/comm.h"
#include "partitioners/levels/level.h"
#include "scenarios/crowd/crowd.h"

typedef struct mover mover;

/* Every kind of mover starts with this. */
struct mover {
    size_t record_size; /* of an agent's whole state, which starts with its id */
    frame frame;        /* the agents held, kept up to date by the functions */

    /* Collective. Goes to the next frame. `halo` holds the crowd_positions of the one before. */
    crowdcut_status (*advance)(mover *self, const buffer *halo, crowdcut_error *err);
    /* Gives up the agents at these ascending indices. */
    void (*take)(mover *self, const size_t *indices, size_t count, void *records);
    /* Adds agents, in any order. */
    void (*merge)(mover *self, const void *records, size_t count);
    void (*destroy)(mover *self);
};

/* `info` is that of the scenario opened as a source. The caller owns *out. */
crowdcut_status mover_for_crowd(const char *name, const source_options *options,
                                const source_info *info, int rank, ownership *owned, mover **out,
                                crowdcut_error *err);

/* The caller owns the mover, which borrows all three. */
mover *mover_for_trace(source *trace, comm *comm, ownership *owned);

/* The agents of frame 0 are dealt round-robin, so that no rank has to hold them all until the first
 * call has placed them. */
static inline int rank_at_start(uint64_t id, int ranks)
{
    return (int)(id % (uint64_t)ranks);
}

/* Where an agent appears. */
static inline int rank_of_newcomer(ownership *owned, uint64_t id, coordinates position, int sector)
{
    return owned->calls > 0 ? owned->level->place_newcomer(owned, position, sector)
                            : rank_at_start(id, owned->ranks);
}
